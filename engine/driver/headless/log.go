package headless

import (
	"kaiwu/engine/api"
	"kaiwu/engine/claude/transcript"
)

// takeIn is given what the transcript has newly recorded.
func (c *Claude) takeIn(events []transcript.Event) {
	if c.record.reader.Has(c.turn.lastRecord) {
		c.turn.lastRecord = ""
	}
	// The conversation shows a message before the message stops being pending.
	c.tellLog()
	for _, event := range events {
		c.findReceipt(event)
	}
}

func (c *Claude) tellLog() {
	var streaming []api.Entry
	// No reply shows before its prompt.
	if !c.anyFlight(func(f *Flight) bool { return f.Started && !f.lost && f.Command == "" }) {
		streaming = c.replies.unrecorded(c.record)
	}
	c.Observer.Log(c.record.entries, streaming)
}

// Settle gives up waiting for the transcript: what it lacks now, it may never get.
func (c *Claude) Settle() {
	c.Follow(c.Status.Conversation, "")
	c.read()
	c.turn.lastRecord, c.replies = "", replies{}
	c.settleFlights()
	c.tellLog()
}
