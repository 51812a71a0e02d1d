package headless

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"kaiwu/engine/claude/stream"
)

// askTime is far more than Claude needs from the beginning of a turn to asking the model.
const askTime = time.Second

// turn is what Claude's output says of the lead's work.
type turn struct {
	// running lasts from a turn's first line to its last. working also spans the gap
	// before a turn from Claude's own queue, but background work as well.
	running, working bool
	// awaited lasts from the handover of a message until Claude's output tells of a turn.
	awaited bool
	// promptUnrecorded means that the transcript does not have the prompt that began the turn yet.
	promptUnrecorded bool
	ended            int
	// lastRecord is the id of the newest record, until the transcript has it.
	lastRecord string
	garbled    bool
	// garbledWith is the last line that was reported. A launcher script prints the same one for every process.
	garbledWith string
	// unanswered is when the turn began, until the model is heard from.
	unanswered time.Time
}

// AwaitAsked is called outside Update, before a message aborts a turn. A prompt is on record before the model
// has it, and must not be cut off in between.
func (c *Claude) AwaitAsked(ctx context.Context) {
	var began time.Time
	c.Update(func() { began = c.turn.unanswered })
	_ = c.Await(ctx, time.Until(began.Add(askTime)), func() bool { return c.turn.unanswered.IsZero() })
}

// InTurn reports whether Claude runs a turn of the lead's, or is about to.
func (c *Claude) InTurn() bool {
	return c.turn.running || c.turn.awaited || (c.turn.working && len(c.tasks) == 0)
}

// TurnsEnded counts the turns that have ended.
func (c *Claude) TurnsEnded() int { return c.turn.ended }

func (c *Claude) followTurn(event stream.Event) {
	switch event.Kind {
	case stream.Working:
		c.turn.working = true
	case stream.Resting:
		c.turn.working = false
		c.endTurn()
	case stream.Started:
		c.turn.running, c.turn.awaited, c.turn.unanswered = true, false, time.Now()
	case stream.BlockBegan:
		c.turn.unanswered = time.Time{}
	case stream.TurnBegan:
		c.turn.running, c.turn.awaited, c.turn.garbled, c.turn.unanswered = true, false, false, time.Now()
		_ = os.WriteFile(c.turnFile(), nil, 0o600) // at worst, a notice is missed
	case stream.TurnEnded:
		c.turn.awaited, c.turn.promptUnrecorded = false, false
		c.endTurn()
	case stream.Finished:
		if c.record.reader == nil || !c.record.reader.Has(event.ID) {
			c.turn.lastRecord = event.ID
		}
	case stream.TaskBegan:
		c.tasks[event.ID] = event.Text
	case stream.TaskEnded:
		delete(c.tasks, event.ID)
	}
}

func (c *Claude) endTurn() {
	if c.turn.running {
		c.turn.running, c.turn.unanswered = false, time.Time{}
		c.turn.ended++
		_ = os.WriteFile(c.turnEndFile(), nil, 0o600)
		_ = os.Remove(c.turnFile())
	}
}

// modified returns the zero time for a file that is missing.
func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// turnFile exists while a turn runs, so that a later engine can tell that one was cut off.
func (c *Claude) turnFile() string { return filepath.Join(c.Files, "turn") }

// turnEndFile has the date of the last turn's end.
func (c *Claude) turnEndFile() string { return filepath.Join(c.Files, "turn-end") }
