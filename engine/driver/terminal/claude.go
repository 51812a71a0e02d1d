package terminal

import (
	"context"
	"reflect"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/screen"
	"kaiwu/engine/driver"
	"kaiwu/hosts/process"
	"kaiwu/hosts/relay"
)

// claude is one Claude process in its terminal.
type claude struct {
	runtime  *Runtime
	session  string
	handle   handle
	observer driver.Observer
	adopted  bool
	// ctx ends when the process has, or the engine leaves it.
	ctx    context.Context
	cancel context.CancelFunc
	// hand is taken for every write to the terminal.
	hand chan struct{}

	mu    driver.Monitor
	clock clock
	told  driver.Status

	// From the relay. relay is nil until the first frame.
	relay   *relay.Client
	link    link
	process process.ID
	frame   relay.State
	frames  int
	view    screen.View

	// From hooks and Claude's files.
	ready          bool
	hooksHeard     bool
	conversation   string
	transcriptPath string
	controls       api.Controls
	problem        *api.Problem
	files          files
	turn           turn
	streams        streams
	tools          tools
	asked          []*askedByHook

	box      boxMemory
	flights  flights
	dialog   dialogOnScreen
	boxSince time.Time
	cycle    modeCycle
	// switchedByMessage is for the present conversation, or the next while Claude is not ready.
	switchedByMessage bool
	// steering is true while Kaiwu works one of Claude's controls, whose screens are nobody's request.
	steering bool
	// ending is set when Kaiwu ends the process, and says how to report that.
	ending *driver.Exit
}

func (r *Runtime) newClaude(session string, observer driver.Observer) *claude {
	c := &claude{runtime: r, session: session, observer: observer, hand: make(chan struct{}, 1)}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	c.clock.ring = func() { c.update(func() {}) }
	return c
}

// update makes a change, draws the conclusions, and tells whoever waits.
func (c *claude) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ctx.Err() != nil {
		return
	}
	change()
	if c.relay != nil {
		c.conclude()
	}
	c.mu.Announce()
}

func (c *claude) conclude() {
	c.clock.begin()
	defer c.clock.wind()
	c.followDialog()
	c.closeAnsweredRequests()
	c.followFlights()
	c.expectHooks()
	c.followBox()
	if status := c.status(); !reflect.DeepEqual(status, c.told) {
		c.told = status
		c.observer.Status(status)
	}
	c.tellReceipts()
}

// look runs read under the lock.
func look[T any](c *claude, read func() T) T {
	c.mu.Lock()
	defer c.mu.Unlock()
	return read()
}

// await reports whether condition, which runs under the lock, came true in time.
func (c *claude) await(ctx context.Context, patience time.Duration, condition func() bool) bool {
	return c.mu.Await(ctx, c.ctx, patience, condition) == nil
}

// Attach implements driver.Terminal.
func (c *claude) Attach() api.AttachCommand {
	command := c.handle.Terminal.Attach()
	return api.AttachCommand{Argv: command.Argv, Env: command.Env, Unset: command.Unset}
}

// Screen implements driver.Terminal.
func (c *claude) Screen() string { return look(c, func() string { return c.frame.Grid.Text() }) }
