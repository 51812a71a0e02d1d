package terminal

import (
	"context"
	"reflect"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/screen"
	"kaiwu/engine/driver"
	"kaiwu/engine/evidence"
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
	// told is the last status that the observer has had, and untold what it has yet to hear.
	told   driver.Status
	untold driver.Report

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
	dialog   dialogOnScreen
	boxSince time.Time
	cycle    modeCycle
	last     submission
	// writingBehind means that the latest write was of a message that has to follow others in Claude's queue.
	writingBehind bool
	// recalling counts the prompts that are being taken back out of that queue, until their records come.
	recalling int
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
	c.followSubmission()
	c.expectHooks()
	c.followBox()
	c.tell()
}

// report keeps evidence for the next tell.
func (c *claude) report(news evidence.Evidence) { c.untold.Evidence = append(c.untold.Evidence, news) }

// tell brings the observer up to date.
func (c *claude) tell() {
	now := c.status()
	if c.untold.Log != nil || c.untold.Evidence != nil || !reflect.DeepEqual(now, c.told) {
		c.send(now)
	}
}

func (c *claude) send(now driver.Status) {
	c.told, c.untold.Status = now, now
	c.observer.Report(c.untold)
	c.untold = driver.Report{}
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
