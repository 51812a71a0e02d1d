package terminal

import (
	"cmp"
	"time"

	"kaiwu/engine/claude/transcript"
)

// records passes each of the transcript's events on to the parts that it concerns.
type records struct {
	started     time.Time
	adopted     bool
	submissions *submissions
	streams     *streams
	turn        *turn
	controls    *controls
	gate        *gate
	box         *inputBox
}

func (r *records) take(event transcript.Event) {
	if event.Time.Before(r.started) {
		return // history that a resume brought along
	}
	r.submissions.record(event)
	r.streams.record(event)
	switch turn := r.turn; event.Kind {
	case transcript.Prompted, transcript.Woken:
		turn.begin(event.Time)
		turn.prompted, turn.open = later(turn.prompted, event.Time), true
	case transcript.Command:
		turn.open, turn.commanded = true, event.Time
	case transcript.Replied:
		r.controls.inForce.Model = cmp.Or(r.controls.inForce.Model, event.Controls.Model) // older versions' hooks may never say
	case transcript.Interrupted:
		turn.end(event.Time)
		turn.close(event.Time)
	case transcript.TurnEnded:
		// This is written before the Stop hooks run, so it only stands in for a Stop that no engine heard.
		if r.adopted && turn.stopped.IsZero() {
			turn.end(event.Time)
		}
		if event.Text != "" {
			turn.close(event.Time)
		}
	case transcript.TurnClosed:
		turn.close(event.Time)
	case transcript.ToolDone:
		r.gate.callEnded(event.Text)
	case transcript.Blocked:
		r.box.littered, r.box.refused = true, nil // the prompt is back in the box, and is taken out if it is Kaiwu's
	}
}
