package session

import (
	"errors"
	"log/slog"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
	"kaiwu/engine/ledger"
)

// startJob runs a job outside the mailbox, and posts its result.
func (s *Session) startJob(l *life, next job) {
	if next == (job{}) {
		return
	}
	if next.step.Kind == ledger.Deliver {
		s.warnOfUnusedOptions(l)
	}
	s.working = true
	statusBefore, message := l.statusCount, s.attempt(next.step.Message)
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
		s.mailbox.post(func() {
			if errors.Is(err, driver.ErrNotNow) {
				l.putOffAt[next.kind()] = statusBefore
			} else if err != nil {
				slog.Warn("job failed", "session", s.record.ID, "job", next.kind(), "code", api.AsProblem(err).Code)
			}
			s.working = false
			s.jobDone(l, next, err)
		})
	}()
}

func (s *Session) jobDone(l *life, done job, err error) {
	failed := err != nil && !errors.Is(err, driver.ErrNotNow)
	switch step := done.step; {
	case l.leaving: // the engine cut it short, and the next one sees how far it came
	case step.Kind == ledger.Nothing:
		s.controlsTried(l, done.controls, err)
	case step.Kind == ledger.SetMode && s.current.Load() != l: // the next Claude starts in the session's own mode
	default:
		s.ledger.Done(step, l.status, err)
		switch {
		case step.Kind == ledger.SetMode && failed:
			s.modeRefused(l, step, err)
		case step.Kind == ledger.Interrupt && failed:
			s.notify(api.NoticeNotInterrupted.Err())
		case step.Kind == ledger.Deliver && err == nil:
			s.warnSentAnyway(l)
		}
	}
}
