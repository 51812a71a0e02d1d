package session

import (
	"errors"
	"log/slog"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
)

func (s *Session) startJob(next job) {
	l := s.current.Load()
	switch next.kind {
	case deliverJob:
		s.warnOfUnusedOptions(l)
		attempt := next.message.attempt(s.record.Conversation)
		if next.message.forTeammate() {
			l.crew.Expect(attempt.ID, next.message.Agent, attempt.Text, attempt.Began)
		}
		s.work(l, next,
			func(p driver.Process) error { return p.Deliver(l.ctx, attempt) },
			func(m *message, err error) { s.handedOver(l, m, err) })
	case interruptJob:
		s.work(l, next,
			func(p driver.Process) error { return p.Interrupt(l.ctx, true) },
			func(m *message, err error) {
				if m.interrupted = !errors.Is(err, driver.ErrNotNow); m.interrupted && err != nil {
					s.notify(api.NoticeNotInterrupted.Err())
				}
			})
	case modeJob:
		wanted := api.Controls{Mode: s.record.Upcoming.Mode}
		if next.message != nil {
			wanted.Mode = next.message.Mode
			s.lendMode(l, next.message)
		}
		s.work(l, next,
			func(p driver.Process) error { return p.SetMode(l.ctx, wanted.Mode) },
			func(m *message, err error) { s.controlsTried(l, m, wanted, err) })
	case modelJob:
		wanted := api.Controls{Model: s.record.Upcoming.Model, Effort: s.record.Upcoming.Effort}
		s.work(l, next,
			func(p driver.Process) error { return p.SetModel(l.ctx, wanted.Model, wanted.Effort) },
			func(m *message, err error) { s.controlsTried(l, m, wanted, err) })
	}
}

// work runs a job outside the mailbox. done is skipped if the job's message has left meanwhile.
func (s *Session) work(l *life, next job, do func(driver.Process) error, done func(*message, error)) {
	s.working = true
	statusBefore, id := l.statusCount, ""
	if next.message != nil {
		id = next.message.ID
	}
	go func() {
		err := do(l.process)
		s.mailbox.post(func() {
			s.working = false
			if errors.Is(err, driver.ErrNotNow) {
				l.putOffAt[next.kind] = statusBefore
			} else if err != nil {
				slog.Warn("job failed", "session", s.record.ID, "job", next.kind, "code", api.AsProblem(err).Code)
			}
			if m := s.outbox.get(id); m != nil || id == "" {
				done(m, err)
			}
		})
	}()
}

func (s *Session) handedOver(l *life, m *message, err error) {
	switch {
	case errors.Is(err, driver.ErrNotNow):
		m.hold()
	case err != nil:
		m.State, m.Problem = api.Undelivered, api.AsProblem(err)
	case s.record.RestartFor != l.warnedOf:
		l.warnedOf = s.record.RestartFor
		s.warnSentAnyway()
	}
}
