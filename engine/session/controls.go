package session

import (
	"context"
	"errors"
	"slices"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
	"kaiwu/engine/ledger"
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
		l := s.current.Load()
		switch {
		case l == nil:
			s.record.RestartFor = wanted.Or(s.record.RestartFor)
			result <- nil
		case l.status.Ready && !l.status.Can.LiveControls:
			s.record.RestartFor = wanted.Or(s.record.RestartFor)
			result <- api.RestartRequired.With(describe(wanted))
		case wanted.Mode != "" && l.status.Obstacle == api.ForDialog:
			return api.ControlBlocked.Err()
		default:
			s.record.Upcoming = wanted.Or(s.record.Upcoming)
			l.modeCameWithModel = wanted.Mode != "" && wanted.Model != ""
			l.setters = append(l.setters, result)
			s.releaseSetters(l)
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
		if l := s.current.Load(); l != nil {
			l.setters = slices.DeleteFunc(l.setters, func(setter chan error) bool { return setter == result })
		}
		return nil
	})
}

// releaseSetters lets the callers of Set go when all is done that can be done before the turn ends.
func (s *Session) releaseSetters(l *life) {
	upcoming := s.record.Upcoming
	if upcoming == (api.Controls{}) || ((upcoming.Mode == "" || l.status.Can.SealedTurns) && s.inTurn(l)) {
		l.answerSetters(nil)
	}
}

// controlsTried takes the result of a change that Set asked for.
func (s *Session) controlsTried(l *life, wanted api.Controls, err error) {
	switch {
	case errors.Is(err, driver.ErrNotNow):
		return
	case err == nil:
		s.record.Chosen = wanted.Or(s.record.Chosen)
		s.record.RestartFor = s.record.RestartFor.Without(wanted)
		if wanted.Mode != "" {
			s.ledger.ModeChosen()
		}
	case api.RestartRequired.Is(err):
		s.record.RestartFor = wanted.Or(s.record.RestartFor)
		err = api.RestartRequired.With(describe(wanted))
	}
	// A later Set may have asked for something else meanwhile.
	if upcoming := s.record.Upcoming; wanted.Or(upcoming) == upcoming {
		s.record.Upcoming = upcoming.Without(wanted)
	}
	if api.UnknownModel.Is(err) && l.modeCameWithModel {
		s.record.Upcoming.Mode = "" // a refused call changes nothing
	}
	if err != nil && len(l.setters) == 0 {
		s.notify(api.AsProblem(err))
	}
	if err != nil {
		l.answerSetters(err)
	}
	s.releaseSetters(l)
}

// modeRefused follows a failed change of mode for a message, or back to the session's own.
func (s *Session) modeRefused(l *life, step ledger.Step, err error) {
	inForce := l.status.Controls.Mode
	if api.RestartRequired.Is(err) || !step.Mode.LooserThan(inForce) || inForce == "" {
		s.record.RestartFor.Mode, err = step.Mode, api.RestartRequired.With(describe(api.Controls{Mode: step.Mode}))
	}
	if step.Message.ID == "" {
		s.notify(api.AsProblem(err))
	}
}

// warnSentAnyway says, once for each set of controls that waits for a restart, that a message has gone without them.
func (s *Session) warnSentAnyway(l *life) {
	if wanted := s.record.RestartFor; wanted != l.warnedOf {
		if l.warnedOf = wanted; wanted != (api.Controls{}) {
			s.notify(api.NoticeSentAnyway.With(describe(wanted)))
		}
	}
}

// warnOfUnusedOptions tells the user, once, of settings that this runtime has no use for.
func (s *Session) warnOfUnusedOptions(l *life) {
	if l.options.MaxThinkingTokens > 0 && !l.status.Can.Options {
		s.notify(api.NoticeOptionNotApplied.With(api.Args{Name: settings.KeyMaxThinkingTokens}))
	}
	if l.options.Advanced != "" && !l.status.Can.Options {
		s.notify(api.NoticeOptionNotApplied.With(api.Args{Name: settings.KeyAdvancedOptions}))
	}
	l.options = driver.Options{}
}

// startingControls are the controls of the next start. Model and effort are left to Claude unless the user has chosen some.
func (s *Session) startingControls() api.Controls {
	record := s.record
	last := api.Controls{Mode: record.OwnMode}.Or(record.Verified).Or(record.Chosen)
	if record.Chosen.Model == "" {
		last.Model = ""
	}
	if record.Chosen.Effort == "" {
		last.Effort = ""
	}
	return record.Upcoming.Or(record.RestartFor).Or(last)
}

func describe(c api.Controls) api.Args { return api.Args{Value: c.Values()} }
