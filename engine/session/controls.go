package session

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
	"kaiwu/engine/settings"
)

// setPatience is how long Set waits for a safe moment. After that the change shows as upcoming.
const setPatience = 5 * time.Second

// Set changes model, effort or mode for this session.
func (s *Session) Set(ctx context.Context, wanted api.Controls) error {
	if err := wanted.Check(); err != nil {
		return err
	}
	result := make(chan error, 1)
	err := s.commit(func() error {
		run := s.current.Load()
		switch {
		case run == nil:
			s.record.RestartFor = wanted.Or(s.record.RestartFor)
			result <- nil
		case run.status.Ready && !run.status.Can.LiveControls:
			s.record.RestartFor = wanted.Or(s.record.RestartFor)
			result <- api.RestartRequired.With(describe(wanted))
		case wanted.Mode != "" && run.status.Obstacle == api.ForDialog:
			return api.ControlBlocked.Err()
		default:
			s.record.Upcoming = wanted.Or(s.record.Upcoming)
			run.setters = append(run.setters, result)
			s.releaseSetters(run)
		}
		return nil
	})
	if err != nil {
		return err
	}
	select {
	case err := <-result:
		return err
	case <-ctx.Done():
	case <-time.After(setPatience):
	}
	return s.do(func() error {
		if run := s.current.Load(); run != nil {
			run.setters = slices.DeleteFunc(run.setters, func(setter chan error) bool { return setter == result })
		}
		return nil
	})
}

// releaseSetters lets the callers of Set go when all is done that can be done before the turn ends.
func (s *Session) releaseSetters(run *run) {
	upcoming := s.record.Upcoming
	if upcoming == (api.Controls{}) || ((upcoming.Mode == "" || run.status.Can.SealedTurns) && s.inTurn(run)) {
		run.answerSetters(nil)
	}
}

// controlsTried takes the result of a change, made for a message or, if that is nil, for Set.
func (s *Session) controlsTried(run *run, m *message, wanted api.Controls, err error) {
	switch {
	case errors.Is(err, driver.ErrNotNow):
		return
	case err == nil:
		s.record.Chosen = wanted.Or(s.record.Chosen)
		s.record.RestartFor = s.record.RestartFor.Without(wanted)
	case api.RestartRequired.Is(err):
		s.record.RestartFor = wanted.Or(s.record.RestartFor)
		err = api.RestartRequired.With(describe(wanted))
	}
	if m != nil {
		s.modeTried(run, m, err)
		return
	}
	// A later Set may have asked for something else meanwhile.
	if upcoming := s.record.Upcoming; wanted.Or(upcoming) == upcoming {
		s.record.Upcoming = upcoming.Without(wanted)
	}
	if api.UnknownModel.Is(err) {
		s.record.Upcoming = api.Controls{}
	}
	if err != nil && len(run.setters) == 0 {
		s.notify(api.AsProblem(err))
	}
	if err != nil {
		run.answerSetters(err)
	}
	s.releaseSetters(run)
}

func (s *Session) modeTried(run *run, m *message, err error) {
	inForce := run.status.Controls.Mode
	switch {
	case err == nil:
	case !m.Mode.LooserThan(inForce) || inForce == "":
		// It must not run with more freedom than it asked for. A restart brings its mode.
		s.record.RestartFor.Mode = m.Mode
		m.Problem = api.RestartRequired.With(describe(api.Controls{Mode: m.Mode}))
	case api.RestartRequired.Is(err):
		m.anyMode = true
	default:
		m.State, m.Problem = api.Undelivered, api.AsProblem(err)
	}
}

func (s *Session) warnSentAnyway() {
	if s.record.RestartFor != (api.Controls{}) {
		s.notify(api.NoticeSentAnyway.With(describe(s.record.RestartFor)))
	}
}

// warnOfUnusedOptions tells the user, once, of settings that this runtime has no use for.
func (s *Session) warnOfUnusedOptions(run *run) {
	if run.options.MaxThinkingTokens > 0 && !run.status.Can.Options {
		s.notify(api.NoticeOptionNotApplied.With(api.Args{Name: settings.KeyMaxThinkingTokens}))
	}
	if run.options.Advanced != "" && !run.status.Can.Options {
		s.notify(api.NoticeOptionNotApplied.With(api.Args{Name: settings.KeyAdvancedOptions}))
	}
	run.options = driver.Options{}
}

// startingControls are the controls of the next start. Model and effort are left to Claude unless the user has chosen some.
func (s *Session) startingControls() api.Controls {
	record := s.record
	last := record.Verified.Or(record.Chosen)
	if record.Chosen.Model == "" {
		last.Model = ""
	}
	if record.Chosen.Effort == "" {
		last.Effort = ""
	}
	return record.Upcoming.Or(record.RestartFor).Or(last)
}

func describe(c api.Controls) api.Args {
	return api.Args{Value: strings.Join(strings.Fields(c.Model+" "+string(c.Effort)+" "+string(c.Mode)), ", ")}
}
