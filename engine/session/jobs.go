package session

import (
	"errors"
	"log/slog"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
)

func (s *Session) startJob(next job) {
	run := s.current.Load()
	switch next.kind {
	case deliverJob:
		s.warnOfUnusedOptions(run)
		attempt := next.message.attempt(s.record.Conversation)
		s.work(run, next,
			func(p driver.Process) error { return p.Deliver(run.ctx, attempt) },
			func(m *message, err error) { s.handedOver(run, m, err) })
	case interruptJob:
		s.work(run, next,
			func(p driver.Process) error { return p.Interrupt(run.ctx, true) },
			func(m *message, err error) { m.interrupted = !errors.Is(err, driver.ErrNotNow) })
	case modeJob:
		wanted := api.Controls{Mode: s.record.Upcoming.Mode}
		if next.message != nil {
			wanted.Mode = next.message.Mode
		}
		s.work(run, next,
			func(p driver.Process) error { return p.SetMode(run.ctx, wanted.Mode) },
			func(m *message, err error) { s.controlsTried(run, m, wanted, err) })
	case modelJob:
		wanted := api.Controls{Model: s.record.Upcoming.Model, Effort: s.record.Upcoming.Effort}
		s.work(run, next,
			func(p driver.Process) error { return p.SetModel(run.ctx, wanted.Model, wanted.Effort) },
			func(m *message, err error) { s.controlsTried(run, m, wanted, err) })
	}
}

// work runs a job outside the mailbox. done is skipped if the job's message has left meanwhile.
func (s *Session) work(run *run, next job, do func(driver.Process) error, done func(*message, error)) {
	run.working = true
	statusBefore, id := run.statusCount, ""
	if next.message != nil {
		id = next.message.ID
	}
	go func() {
		err := do(run.process)
		s.mailbox.post(func() {
			run.working = false
			if errors.Is(err, driver.ErrNotNow) {
				run.putOffAt[next.kind] = statusBefore
			} else if err != nil {
				slog.Warn("job failed", "session", s.record.ID, "job", next.kind, "code", api.AsProblem(err).Code)
			}
			if m := s.outbox.get(id); m != nil || id == "" {
				done(m, err)
			}
		})
	}()
}

func (s *Session) handedOver(run *run, m *message, err error) {
	switch {
	case errors.Is(err, driver.ErrNotNow):
		m.hold()
	case err != nil:
		m.State, m.Problem = api.Undelivered, api.AsProblem(err)
	case s.record.RestartFor != run.warnedOf:
		run.warnedOf = s.record.RestartFor
		s.warnSentAnyway()
	}
}
