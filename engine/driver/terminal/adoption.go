package terminal

import (
	"strconv"
	"strings"
	"time"

	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/claude/status"
	"kaiwu/engine/driver"
	"kaiwu/engine/evidence"
)

// mark is what the relay keeps in the same step as a write. It tells whoever connects next that all attempts begun by then were submitted.
func mark(submittedUpTo time.Time, _ bool) string {
	return strconv.FormatInt(submittedUpTo.UnixNano(), 10)
}

// readMark returns the zero time for a relay that has had no submit. Version 0.1.0 wrote a second word.
func readMark(mark string) (submittedUpTo time.Time) {
	number, _, _ := strings.Cut(mark, " ")
	nanos, err := strconv.ParseInt(number, 10, 64)
	if err != nil {
		return time.Time{}
	}
	return time.Unix(0, nanos)
}

func (c *claude) adoptMessages(adoption driver.Adoption) {
	for _, message := range adoption.OnTheirWay {
		if message.Began.After(c.handle.Started) { // else it was for an earlier Claude, and stays unconfirmed
			handed := handing(message, textOf(message))
			handed.Adopted = true
			c.report(handed)
			c.last = submission{message: message, outline: prompt.OutlineOf(handed.Text), at: time.Now(), heard: true}
		}
	}
}

// catchUp reports what happened while the engine had no link to the relay.
func (c *claude) catchUp() {
	submittedUpTo := readMark(c.frame.Mark)
	c.report(evidence.Submitted{UpTo: submittedUpTo})
	if began := c.last.message.Began; began.After(submittedUpTo) {
		// The relay has taken its text back out, unless a dialog was in the way. With no key since, what is left is not the user's.
		if c.frame.LastKey.Before(began) {
			c.box.claim(c.frame.Keys, probe, probe+probe)
			c.box.unsubmitted = c.last.outline
		}
		c.last = submission{}
	}
	now := c.files.status
	if c.conversation != "" {
		c.openConversation(c.conversation, c.transcriptPath)
	}
	if now.Conversation != "" {
		c.openConversation(now.Conversation, "")
	}
	// Claude writes its status file once it is past the dialogs that keep the hooks silent.
	if !c.hooksHeard && c.conversation != "" {
		c.hooksHeard, c.ready = true, true
	}
	if now.Activity != status.Idle && c.ready {
		c.tools.assumeUndecided()
	}
}
