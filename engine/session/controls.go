package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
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
		if wanted.Mode != "" {
			s.record.OwnMode = ""
		}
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

// controlsTried takes the result of a change, made for a message or, if that is nil, for Set.
func (s *Session) controlsTried(l *life, m *message, wanted api.Controls, err error) {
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
		s.modeTried(l, m, err)
		return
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

func (s *Session) modeTried(l *life, m *message, err error) {
	inForce := l.status.Controls.Mode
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

// lendMode notes that the mode is about to change for one message's turn.
func (s *Session) lendMode(l *life, m *message) {
	s.record.OwnMode = cmp.Or(s.record.OwnMode, l.status.Controls.Mode)
	l.lentTo, l.lentMode = m.ID, m.Mode
}

// takeModeBack returns to the session's own mode after that turn, unless somebody has chosen another meanwhile.
func (s *Session) takeModeBack() {
	l := s.current.Load()
	if l == nil || s.record.OwnMode == "" || !l.status.Ready || s.working || s.inTurn(l) {
		return
	}
	if m := s.outbox.get(l.lentTo); m != nil && m.State == api.Held && m.Problem == nil {
		return
	}
	if now := l.status.Controls.Mode; now != s.record.OwnMode && (now == l.lentMode || l.lentMode == "") {
		s.record.Upcoming.Mode = cmp.Or(s.record.Upcoming.Mode, s.record.OwnMode)
	}
	s.record.OwnMode = ""
}

func (s *Session) warnSentAnyway() {
	if s.record.RestartFor != (api.Controls{}) {
		s.notify(api.NoticeSentAnyway.With(describe(s.record.RestartFor)))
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
