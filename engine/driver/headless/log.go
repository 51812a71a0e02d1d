package headless

import (
	"time"

	"kaiwu/engine/claude/transcript"
	"kaiwu/engine/driver"
	"kaiwu/engine/evidence"
)

// takeIn is given what the transcript has newly recorded.
func (c *Claude) takeIn(events []transcript.Event) {
	if c.record.reader.Has(c.turn.lastRecord) {
		c.turn.lastRecord = ""
	}
	for _, event := range events {
		if event.Time.Before(c.handle.Started.Truncate(time.Millisecond)) {
			continue // history that a resume brought along
		}
		switch record := event.Evidence(); {
		case record.Kind == 0, record.Kind == evidence.Enqueued && record.Machine:
		case record.Kind == evidence.Enqueued:
			// Here every message passes through the queue, and the record has no text for one that came as blocks.
			record.Kind = evidence.Received
			c.Report(record)
		default:
			c.turn.promptUnrecorded = false
			c.Report(record)
		}
	}
}

func (c *Claude) tellLog() {
	c.untold.Log = &driver.Log{Recorded: c.record.entries}
	if !c.turn.promptUnrecorded { // no reply shows before its prompt
		c.untold.Log.Streaming = c.replies.unrecorded(c.record)
	}
}

// Settle gives up waiting for the transcript: what it lacks now, it may never get.
func (c *Claude) Settle() {
	c.Follow(c.Status.Conversation, "")
	c.read()
	c.turn.lastRecord, c.turn.awaited, c.replies = "", false, replies{}
	c.tellLog()
}
