package session

import (
	"context"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
)

// Leave saves the session and lets go of its Claude, because the engine stops.
func (s *Session) Leave(ctx context.Context) {
	for _, run := range s.Runs.All() {
		run.Leave(ctx)
	}
	_ = s.do(func() error {
		if l := s.current.Load(); l != nil {
			l.leaving = true
		}
		return nil
	})
	if process, err := s.process(ctx); err == nil {
		process.Leave()
	}
	_ = s.do(func() error { s.settle(); s.closed = true; return nil })
}

// Interrupt aborts the turn.
func (s *Session) Interrupt(ctx context.Context) error {
	process, err := s.process(ctx)
	if err != nil {
		return err
	}
	return s.caughtUp(boxError(process.Interrupt(ctx, false)))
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

// Terminal returns the session's terminal, if it is running and has one.
func (s *Session) Terminal(ctx context.Context) (driver.Terminal, error) { return s.terminal(ctx) }
