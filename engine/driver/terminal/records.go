package terminal

import (
	"cmp"

	"kaiwu/engine/claude/transcript"
)

// record takes in one of the transcript's events.
func (c *claude) record(event transcript.Event) {
	c.flights.record(event, c.frame.Keys)
	if event.Time.Before(c.handle.Started) {
		return // history that a resume brought along
	}
	c.streams.record(event)
	switch event.Kind {
	case transcript.Prompted, transcript.Woken:
		c.turn.begin(event.Time)
		c.turn.prompted = later(c.turn.prompted, event.Time)
	case transcript.Replied:
		c.controls.Model = cmp.Or(c.controls.Model, event.Controls.Model) // older versions' hooks may never say
	case transcript.Interrupted:
		c.turn.end(event.Time)
	case transcript.TurnEnded:
		// This is written before the Stop hooks run, so it only stands in for one that no engine heard.
		if c.adopted && c.turn.stopped.IsZero() {
			c.turn.end(event.Time)
		}
	case transcript.ToolDone:
		c.toolDone(event.Text)
	case transcript.Blocked:
		c.box.littered = c.box.littered || c.flights.justRefused
	}
}
