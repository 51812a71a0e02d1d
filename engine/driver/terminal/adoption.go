package terminal

import (
	"strconv"
	"strings"
	"time"

	"kaiwu/engine/claude/status"
	"kaiwu/engine/driver"
	"kaiwu/engine/evidence"
)

// mark is a note that the relay stores in the same step as a write. It tells
// whoever connects next that every attempt begun by that time got its submit keys.
func mark(submittedUpTo time.Time) string { return strconv.FormatInt(submittedUpTo.UnixNano(), 10) }

// readMark returns the zero time for a relay that has had no submit. Version 0.1.0 wrote a second word.
func readMark(mark string) (submittedUpTo time.Time) {
	number, _, _ := strings.Cut(mark, " ")
	nanos, err := strconv.ParseInt(number, 10, 64)
	if err != nil {
		return time.Time{}
	}
	return time.Unix(0, nanos)
}

// adopt takes in what an earlier engine knew.
func (c *claude) adopt(adoption driver.Adoption) {
	c.controls.inForce = adoption.Controls
	c.files.conversation, c.files.transcriptPath = adoption.Conversation, adoption.Transcript
	for _, message := range adoption.OnTheirWay {
		if message.Began.After(c.handle.Started) { // else it was for an earlier Claude, and stays unconfirmed
			c.submissions.adopt(message)
		}
	}
}

// catchUp reports what happened while the engine had no link to the relay.
func (c *claude) catchUp() {
	frame, last := c.display.frame, c.submissions.last
	submittedUpTo := readMark(frame.Mark)
	c.reporter.Add(evidence.Submitted{UpTo: submittedUpTo})
	if last.message.Began.After(submittedUpTo) {
		// The relay has taken the text back out, unless a dialog was in the way. If the user has pressed no key since, what is left is Kaiwu's.
		if frame.LastKey.Before(last.message.Began) {
			c.box.claim(frame.Keys, probe, probe+probe)
			c.box.unsubmitted = last.outline
		}
		c.submissions.withdraw()
	}
	now := *c.activity
	c.files.open(c.files.conversation, c.files.transcriptPath)
	c.files.open(now.Conversation, "")
	if c.files.conversation != "" {
		c.rival.lookFor(c.files.conversation)
		// Claude names a conversation only once it is past the start-up dialogs, during which no hook runs.
		if !c.readiness.hooksHeard {
			c.readiness.confirm()
		}
	}
	if now.Activity != status.Idle && c.readiness.ready {
		c.gate.assumeUndecided()
	}
}
