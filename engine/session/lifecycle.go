package session

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
)

// Start is what the engine has worked out for one start of Claude.
type Start struct {
	// Launch lacks only what the session itself knows: its identity and controls.
	Launch     driver.Launch
	Runtime    api.Runtime
	HostChoice string
	Profile    string
	Backend    string
	ClaudeDir  string
	// Fresh means that the session's last conversation cannot be resumed, so it gets a new one.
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
		l, s.launching = s.beginLife(), false
		l.env = launch.Env
		l.options = launch.Options
		launch.Session, launch.Name, launch.Dir = s.record.ID, s.record.Name, s.record.Dir
		launch.Controls = s.startingControls()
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
	record.OwnMode = ""
	record.Started = time.Now().Round(0)
	if start.Fresh {
		s.moveCards(record.Conversation, "")
		record.Conversation, record.Transcript, record.Usage = "", "", api.Usage{}
	}
	s.claudeStarts()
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
	s.stopRuns(ctx)
	return s.caughtUp(process.Stop(ctx))
}

// Remove stops the session and forgets it.
func (s *Session) Remove(ctx context.Context) error {
	if err := s.Stop(ctx); err != nil {
		return err
	}
	s.forgetRuns(ctx, s.Runs())
	return s.do(func() error {
		if s.current.Load() != nil {
			return api.AlreadyRunning.With(api.Args{Name: s.record.Name})
		}
		err := s.services.Store.Remove(ctx, s.record.ID)
		s.closed = err == nil
		return err
	})
}

// Leave saves the session and lets go of its Claude, because the engine stops.
func (s *Session) Leave(ctx context.Context) {
	for _, run := range s.Runs() {
		run.Leave(ctx)
	}
	_ = s.do(func() error { s.settle(); s.closed = true; return nil })
	if process, err := s.process(ctx); err == nil {
		process.Leave()
	}
}

// Interrupt aborts the turn.
func (s *Session) Interrupt(ctx context.Context) error {
	process, err := s.process(ctx)
	if err != nil {
		return err
	}
	return s.caughtUp(boxError(process.Interrupt(ctx, false)))
}

// Dormant reports whether the session stopped with an earlier engine. It waits until that is known, or ctx ends.
func (s *Session) Dormant(ctx context.Context) bool {
	select {
	case <-s.known:
	case <-ctx.Done():
	}
	return s.View().Dormant
}

// Rewind previews or restores the files as they were before a message.
func (s *Session) Rewind(ctx context.Context, wanted api.RewindFiles) (api.Checkpoint, error) {
	process, err := s.process(ctx)
	if err != nil {
		return api.Checkpoint{}, err
	}
	checkpoint, err := driver.Rewind(ctx, process, wanted.Message, wanted.Apply)
	return checkpoint, s.caughtUp(err)
}

// Hook passes a hook event on. It does not go through the mailbox: Claude is waiting.
func (s *Session) Hook(ctx context.Context, payload []byte) []byte {
	// An event counts even if its hook has stopped waiting for the answer.
	process, err := s.process(context.WithoutCancel(ctx))
	if err != nil {
		return nil
	}
	return process.Hook(ctx, payload)
}

// caughtUp returns err once the view shows all that the process has reported.
func (s *Session) caughtUp(err error) error {
	return s.do(func() error { s.settle(); return err })
}
