package terminal

import (
	"context"
	"time"

	"kaiwu/engine/driver"
)

// guard is the one lock over all parts of a claude. A part that is called from outside the lock has the guard
// as a field. The methods of every other part run under the lock.
type guard struct {
	mu driver.Monitor
	// life ends when Claude's process has, or when the engine leaves it.
	life  context.Context
	leave context.CancelFunc
	// conclude runs after each change.
	conclude func()
	// wake makes a change on behalf of a file watch or a timer, which must not wait for the lock.
	wake func(change func())
}

func newGuard(conclude func()) *guard {
	g := &guard{conclude: conclude}
	g.life, g.leave = context.WithCancel(context.Background())
	g.wake = func(change func()) { go g.update(change) }
	return g
}

// update makes a change, draws the conclusions, and wakes whoever waits. Once life has ended it does nothing.
func (g *guard) update(change func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.life.Err() != nil {
		return
	}
	change()
	g.conclude()
	g.mu.Announce()
}

// await reports whether condition, which runs under the lock, came true in time.
func (g *guard) await(ctx context.Context, patience time.Duration, condition func() bool) bool {
	return g.mu.Await(ctx, g.life, patience, condition) == nil
}

// look runs read under the lock.
func look[T any](g *guard, read func() T) T {
	g.mu.Lock()
	defer g.mu.Unlock()
	return read()
}
