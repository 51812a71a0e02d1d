package driver

import (
	"context"
	"errors"
	"sync"
	"time"
)

// Why Monitor.Await gives up.
var (
	ErrTimedOut = errors.New("the wait has timed out")
	ErrEnded    = errors.New("the process has ended")
)

// Monitor is the lock on what a runtime knows of its Claude. Whoever holds it can tell others of a change.
type Monitor struct {
	sync.Mutex
	changed chan struct{} // nil while nobody waits
}

// Announce wakes whoever waits. Call it under the lock.
func (m *Monitor) Announce() {
	if m.changed != nil {
		close(m.changed)
		m.changed = nil
	}
}

// Await returns once condition, which runs under the lock, holds. It gives up when ctx or the process's life ends.
func (m *Monitor) Await(ctx, life context.Context, patience time.Duration, condition func() bool) error {
	for timeout := time.After(patience); ; {
		m.Lock()
		if m.changed == nil {
			m.changed = make(chan struct{})
		}
		met, changed := condition(), m.changed
		m.Unlock()
		if met {
			return nil
		}
		select {
		case <-changed:
		case <-timeout:
			return ErrTimedOut
		case <-ctx.Done():
			return ctx.Err()
		case <-life.Done():
			return ErrEnded
		}
	}
}
