package session

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
)

// Start is what the engine has worked out for one start of Claude.
type Start struct {
	// Launch lacks only what the session itself knows: its identity and controls. An empty Dir is the session's.
	Launch     driver.Launch
	Runtime    api.Runtime
	HostChoice string
	Profile    string
	Backend    string
	ClaudeDir  string
	// Fresh means that the session gets a new conversation: nothing was said in its last, or the user has asked for one.
	Fresh bool
}

// Start starts Claude and returns once its process runs.
func (s *Session) Start(ctx context.Context, start Start) error {
	launch := start.Launch
	var l *life
	err := s.do(func() error {
		if s.current.Load() != nil {
			return api.AlreadyRunning.With(api.Args{Name: s.record.Name})
		}
		if l = s.beginLife(); s.asRun != nil {
			s.asRun.launching = false
		}
		l.env = launch.Env
		l.options = launch.Options
		launch.Session, launch.Name, launch.Dir = s.record.ID, s.record.Name, cmp.Or(launch.Dir, s.record.Dir)
		launch.Controls = s.Controls.starting()
		launch.Env = append(slices.Clip(launch.Env), api.SessionVariable+"="+s.record.ID)
		return nil
	})
	if err != nil {
		return err
	}
	launch.Remember = func(handle json.RawMessage) error {
		return s.commit(func() error {
			if !l.remembered {
				s.remember(start, launch.Controls)
			}
			s.record.Handle, l.remembered = handle, true
			return nil
		})
	}
	l.process, err = s.services.Runtimes[start.Runtime].Start(ctx, launch, l)
	close(l.started)
	if err != nil {
		l.Exited(driver.Exit{Failed: true, Problem: api.AsProblem(err)})
	}
	return s.caughtUp(err)
}

func (s *Session) remember(start Start, controls api.Controls) {
	record := &s.record
	record.Runtime, record.Backend, record.ClaudeDir = start.Runtime, start.Backend, start.ClaudeDir
	record.HostChoice, record.Profile = start.HostChoice, start.Profile
	record.Failed, record.Problem, record.LastScreen, record.Dormant = false, nil, "", false
	record.Chosen = controls.Or(record.Chosen)
	record.Verified, record.Upcoming, record.RestartFor = api.Controls{}, api.Controls{}, api.Controls{}
	record.Started = time.Now().Round(0)
	if start.Fresh {
		s.cards.move(record.Conversation, "")
		record.Conversation, record.Transcript, record.Usage = "", "", api.Usage{}
		if record.Said {
			record.Said, record.Notices = false, nil
		}
	}
	s.ledger.ClaudeStarts()
}

// StaysStopped records why a message could not start Claude again. The session and its conversation then both say so.
func (s *Session) StaysStopped(why *api.Problem) {
	_ = s.do(func() error {
		if s.current.Load() == nil {
			s.record.Problem = why
		}
		s.notify(why)
		s.settle()
		return nil
	})
}

// Environment returns that of the running Claude, or nil if it is not known.
func (s *Session) Environment() (env []string) {
	_ = s.do(func() error {
		if l := s.current.Load(); l != nil {
			env = l.env
		}
		return nil
	})
	return env
}

// Stop ends Claude and all that it started, and the session's runs. Held messages stay.
func (s *Session) Stop(ctx context.Context) error {
	process, err := s.process(ctx)
	if api.NotRunning.Is(err) {
		return s.do(func() error { s.record.Dormant = false; s.settle(); return nil })
	} else if err != nil {
		return err
	}
	_ = s.do(func() error {
		if l := s.current.Load(); l != nil {
			l.stopping = true
		}
		return nil
	})
	s.Runs.stopAll(ctx)
	return s.caughtUp(process.Stop(ctx))
}

// Remove stops the session and forgets it.
func (s *Session) Remove(ctx context.Context) error {
	if err := s.Stop(ctx); err != nil {
		return err
	}
	s.Runs.forget(ctx, s.Runs.All())
	return s.do(func() error {
		if s.current.Load() != nil {
			return api.AlreadyRunning.With(api.Args{Name: s.record.Name})
		}
		err := s.services.Store.Remove(ctx, s.record.ID)
		s.closed = err == nil
		return err
	})
}

// Dormant reports whether the session stopped with an earlier engine. It waits until that is known, or ctx ends.
func (s *Session) Dormant(ctx context.Context) bool {
	select {
	case <-s.known:
	case <-ctx.Done():
	}
	return s.View().Dormant
}
