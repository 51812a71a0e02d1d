package terminal

import (
	"cmp"
	"time"

	"kaiwu/engine/claude/transcript"
)

// record takes in one of the transcript's events.
func (c *claude) record(event transcript.Event) {
	if event.Time.Before(c.handle.Started) {
		return // history that a resume brought along
	}
	if record := event.Evidence(); record.Kind != 0 {
		record.Keys, c.last.taken = c.frame.Keys, c.last.taken || !event.Time.Before(c.last.at.Truncate(time.Millisecond))
		c.report(record)
		if event.Kind != transcript.Enqueued {
			c.recalling--
		}
	}
	c.streams.record(event)
	switch event.Kind {
	case transcript.Prompted, transcript.Woken:
		c.turn.begin(event.Time)
		c.turn.prompted, c.turn.open = later(c.turn.prompted, event.Time), true
	case transcript.Command:
		c.turn.open, c.turn.commanded = true, event.Time
	case transcript.Replied:
		c.controls.Model = cmp.Or(c.controls.Model, event.Controls.Model) // older versions' hooks may never say
	case transcript.Interrupted:
		c.turn.end(event.Time)
		c.turn.close(event.Time)
	case transcript.TurnEnded:
		// This is written before the Stop hooks run, so it only stands in for one that no engine heard.
		if c.adopted && c.turn.stopped.IsZero() {
			c.turn.end(event.Time)
		}
		if event.Text != "" {
			c.turn.close(event.Time)
		}
	case transcript.TurnClosed:
		c.turn.close(event.Time)
	case transcript.ToolDone:
		c.toolDone(event.Text)
	case transcript.Blocked:
		c.box.littered = true // the prompt is back in the box, and goes if it is Kaiwu's
	}
}
