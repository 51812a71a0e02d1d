package ledger

import (
	"testing"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
	"kaiwu/engine/evidence"
	"kaiwu/engine/store"
)

// begin returns the next step for a Claude in this mode, as begun.
func begin(l *Ledger, status driver.Status) Step {
	status.Ready = true
	claude := Claude{Running: true, Status: status, CanTry: func(StepKind) bool { return true }}
	l.Review(claude, time.Now())
	return l.Begin(l.Plan(claude), status, time.Now())
}

func in(mode api.Mode) driver.Status { return driver.Status{Controls: api.Controls{Mode: mode}} }

func TestModeComesBackEvenIfClaudeHadNotNamedIt(t *testing.T) {
	for learned, want := range map[api.Mode]api.Mode{"": api.ModeDefault, api.ModePlan: api.ModePlan} {
		l := New(nil, new(Claims), "", "")
		l.Add(store.Message{ID: "m", Text: "go", Mode: api.ModeAcceptEdits})
		l.Done(begin(&l, in("")), in(learned), driver.ErrNotNow)
		l.Done(begin(&l, in(learned)), in(api.ModeAcceptEdits), nil)
		begin(&l, in(api.ModeAcceptEdits))
		l.Hear(evidence.Handled{Message: "m"}, time.Now())
		if step := begin(&l, in(api.ModeAcceptEdits)); step.Kind != SetMode || step.Mode != want {
			t.Errorf("with %q learned, the step after the message is %+v, want the way back to %s", learned, step, want)
		}
	}
}

func TestMessageForPlanModeIsNotSteeredIntoATurnThatMayLeaveIt(t *testing.T) {
	l, planning := New(nil, new(Claims), "", ""), in(api.ModePlan)
	l.Add(store.Message{ID: "m", Text: "go", Delivery: api.Steer, Mode: api.ModePlan})
	planning.Busy = true
	if step := begin(&l, planning); step.Kind != Nothing || l.Pending(time.Now())[0].Reason != api.ForMode {
		t.Errorf("the step is %+v, for %+v", step, l.Pending(time.Now()))
	}
	if step := begin(&l, in(api.ModePlan)); step.Kind != Deliver {
		t.Errorf("after the turn the step is %+v", step)
	}
}
