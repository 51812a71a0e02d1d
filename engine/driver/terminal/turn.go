package terminal

import (
	"time"

	"kaiwu/engine/claude/status"
	"kaiwu/internal/deadline"
)

const (
	// Claude writes a turn's last records up to half a second after it says that it is idle.
	// After a Stop hook they are certain to come. After an interrupt there may be none.
	lastRecordsPatience = 10 * time.Second
	interruptPatience   = 2 * time.Second
)

// turn tells the lead's own turn from background work, which the status file counts as busy too.
type turn struct {
	display  *display
	activity *status.Status
	clock    *deadline.Clock

	began, ended time.Time
	// stopped is the time of the latest Stop or StopFailure hook, and failed says that it was StopFailure.
	stopped time.Time
	failed  bool
	// background means that teammates or tasks were left running when the last turn ended.
	background bool

	// These are the times of the latest prompt, command and end of a turn in the transcript.
	prompted, commanded, closed time.Time
	// open means that the transcript has the start of a turn, and not yet its end.
	open bool
}

func (t *turn) begin(at time.Time) { t.began = later(t.began, at) }
func (t *turn) end(at time.Time)   { t.ended = later(t.ended, at) }
func (t *turn) close(at time.Time) { t.open, t.closed = false, later(t.closed, at) }

// busy reports whether a turn of the lead's runs. Prompts in Claude's own queue count, because it is idle for a moment before each.
func (t *turn) busy() bool {
	return t.display.view.Queued || (t.activity.Activity != status.Idle && t.began.After(t.ended))
}

// inGap reports whether a turn has stopped and the transcript has no next one yet.
// A prompt that is submitted in that gap runs at once, and so overtakes any in Claude's queue.
func (t *turn) inGap() bool { return t.stopped.After(later(t.prompted, t.commanded)) }

// recorded is for a turn that is over. It reports whether the transcript has all of it that it will ever have.
func (t *turn) recorded() bool {
	// A Stop hook of the user's can prolong a turn, which then closes a second time.
	if !t.open && (t.failed || !t.closed.Before(t.stopped.Truncate(time.Millisecond)) || t.stopped.Before(t.commanded)) {
		return true
	}
	asked, patience := later(t.prompted, t.commanded), interruptPatience
	if t.open && t.stopped.After(asked) {
		patience = lastRecordsPatience
	}
	return t.clock.Overdue(later(t.ended, asked).Add(patience))
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
