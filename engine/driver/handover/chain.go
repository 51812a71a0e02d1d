// Package handover wraps a runtime so that one thing can come before its Claude, or another after it,
// within what the session sees as one start: the trust question, and the fallback to a spare runtime.
package handover

import (
	"context"
	"sync"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
)

// chain is a driver.Process that stands for several in turn. It is also their observer.
type chain struct {
	driver.Observer
	exited chan struct{}

	// mu is held while the next process starts, so that no call or hook goes to the last one.
	mu      sync.Mutex
	current driver.Process
	// stopped and left keep another process from starting.
	stopped, left bool
}

func newChain(observer driver.Observer) *chain {
	return &chain{Observer: observer, exited: make(chan struct{})}
}

// next puts what start returns in the place of a process that has ended without telling the observer.
func (c *chain) next(start func() (driver.Process, error)) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.left {
		return api.EngineGone.Err()
	} else if c.stopped {
		c.Exited(driver.Exit{})
		return nil
	}
	process, err := start()
	if err == nil {
		c.current = process
	}
	return err
}

// Exited implements driver.Observer.
func (c *chain) Exited(exit driver.Exit) {
	c.Observer.Exited(exit)
	close(c.exited)
}

func (c *chain) fail(err error) {
	if err != nil && !api.EngineGone.Is(err) {
		c.Exited(driver.Exit{Failed: true, Problem: api.AsProblem(err)})
	}
}

func (c *chain) process() driver.Process {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.current
}

func (c *chain) Stop(ctx context.Context) error {
	c.mu.Lock()
	c.stopped = true
	c.mu.Unlock()
	if err := c.process().Stop(ctx); err != nil {
		return err
	}
	select {
	case <-c.exited:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c *chain) Leave() {
	c.mu.Lock()
	c.left = true
	c.mu.Unlock()
	c.process().Leave()
}

func (c *chain) Deliver(ctx context.Context, message driver.Message) error {
	return c.process().Deliver(ctx, message)
}

func (c *chain) Interrupt(ctx context.Context, forMessage bool) error {
	return c.process().Interrupt(ctx, forMessage)
}

func (c *chain) Answer(ctx context.Context, answer api.Answer) error {
	return c.process().Answer(ctx, answer)
}

func (c *chain) SetMode(ctx context.Context, mode api.Mode) error {
	return c.process().SetMode(ctx, mode)
}

func (c *chain) SetModel(ctx context.Context, model string, effort api.Effort) error {
	return c.process().SetModel(ctx, model, effort)
}

func (c *chain) Hook(ctx context.Context, payload []byte) []byte {
	return c.process().Hook(ctx, payload)
}

func (c *chain) Rewind(ctx context.Context, message string, apply bool) (api.Checkpoint, error) {
	return driver.Rewind(ctx, c.process(), message, apply)
}
