package session

import (
	"errors"
	"log/slog"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
	"kaiwu/engine/ledger"
)

// worker has Claude's process do one job at a time.
type worker struct {
	*state
	controls *Controls
}

// job is something to ask of Claude's process: a step for the ledger, or else a change of controls. A session runs one at a time.
type job struct {
	step     ledger.Step
	controls api.Controls
}

// jobKind tells apart the jobs that can be put off separately.
type jobKind struct {
	step  ledger.StepKind
	model bool
}

func (j job) kind() jobKind {
	if j.controls.Mode != "" {
		return jobKind{step: ledger.SetMode}
	}
	return jobKind{step: j.step.Kind, model: j.controls != api.Controls{}}
}

// claude describes the running Claude to the ledger. l is nil if there is none.
func (w *worker) claude(l *life) ledger.Claude {
	if l == nil {
		return ledger.Claude{}
	}
	return ledger.Claude{
		Running: true, Stopping: l.stopping, Status: l.status, Upcoming: w.record.Upcoming,
		Teammates: l.teammates(), KnowsTeammates: l.agents != nil,
		CanTry: func(kind ledger.StepKind) bool { return l.canTry(jobKind{step: kind}) },
	}
}

// nextJob returns what can be done now. The user's changes of controls go before all but an interrupt.
func (w *worker) nextJob(l *life) job {
	step := w.ledger.Plan(w.claude(l))
	if change := w.controls.nextJob(l); change != (job{}) && step.Message.Delivery != api.Interrupting {
		return change
	}
	return job{step: step}
}

// startJob runs a job outside the mailbox, and posts its result.
func (w *worker) startJob(l *life, next job) {
	if next == (job{}) {
		return
	}
	if next.step.Kind == ledger.Deliver {
		w.controls.warnOfUnusedOptions(l)
	}
	w.working = true
	statusBefore, message := l.statusCount, w.attempt(next.step.Message)
	message.Behind = next.step.Behind
	go func() {
		var err error
		switch {
		case next.step.Kind == ledger.Deliver:
			err = l.process.Deliver(l.ctx, message)
		case next.step.Kind == ledger.Interrupt:
			err = l.process.Interrupt(l.ctx, true)
		case next.step.Kind == ledger.SetMode:
			err = l.process.SetMode(l.ctx, next.step.Mode)
		case next.controls.Mode != "":
			err = l.process.SetMode(l.ctx, next.controls.Mode)
		default:
			err = l.process.SetModel(l.ctx, next.controls.Model, next.controls.Effort)
		}
		w.mailbox.post(func() {
			if errors.Is(err, driver.ErrNotNow) {
				l.putOffAt[next.kind()] = statusBefore
			} else if err != nil {
				slog.Warn("job failed", "session", w.record.ID, "job", next.kind(), "code", api.AsProblem(err).Code)
			}
			w.working = false
			w.jobDone(l, next, err)
		})
	}()
}

func (w *worker) jobDone(l *life, done job, err error) {
	failed := err != nil && !errors.Is(err, driver.ErrNotNow)
	switch step := done.step; {
	case l.leaving: // the engine cut it short, and the next one sees how far it came
	case step.Kind == ledger.Nothing:
		w.controls.tried(l, done.controls, err)
	case step.Kind == ledger.SetMode && w.current.Load() != l: // the next Claude starts in the session's own mode
	default:
		w.ledger.Done(step, l.status, err)
		switch {
		case step.Kind == ledger.SetMode && failed:
			w.controls.modeRefused(l, step, err)
		case step.Kind == ledger.Interrupt && failed:
			w.notify(api.NoticeNotInterrupted.Err())
		case step.Kind == ledger.Deliver && err == nil:
			w.controls.warnSentAnyway(l)
		}
	}
}
