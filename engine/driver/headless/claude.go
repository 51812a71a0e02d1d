package headless

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"sync"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/stream"
	"kaiwu/engine/driver"
	"kaiwu/engine/evidence"
	"kaiwu/hosts/tether"
)

// recordPatience is how long after a turn the transcript may take to show it.
const recordPatience = 10 * time.Second

// Claude is one session's conversation, over one process or many.
// Status, and the methods that take no context, belong inside Update unless they say otherwise.
type Claude struct {
	Runtime  Runtime
	Launch   driver.Launch
	Observer driver.Observer
	// Files is the folder for what the session needs while it runs.
	Files string

	handle handle
	// ctx ends when the observer has heard of the exit, or the engine leaves.
	ctx    context.Context
	cancel context.CancelFunc

	mu driver.Monitor
	// Status has what the runtime knows. Busy there keeps the session busy outside a turn.
	Status driver.Status
	// told is the last status that the observer has had, and untold what it has yet to hear.
	told   driver.Status
	untold driver.Report

	children []*tether.Child
	reading  sync.WaitGroup
	ending   bool

	turn    turn
	tasks   map[string]string // the type of each background agent, by its id
	record  record
	replies replies
	// acknowledges is true once Claude's output has shown that it announces each message that it starts.
	acknowledges bool
	requests     []*request
	// overdue rings when the transcript has stayed behind for too long.
	overdue *time.Timer
}

// Update makes a change and tells whoever waits. After the end it does nothing.
func (c *Claude) Update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ctx.Err() != nil {
		return
	}
	change()
	c.awaitRecords()
	c.tell()
	c.mu.Announce()
}

func (c *Claude) tell() {
	if now := c.status(); c.untold.Log != nil || c.untold.Evidence != nil || !reflect.DeepEqual(now, c.told) {
		c.told, c.untold.Status = now, now
		c.Observer.Report(c.untold)
		c.untold = driver.Report{}
	}
}

func (c *Claude) status() driver.Status {
	now := c.Status
	now.Ready, now.Busy = now.Ready && !c.ending, c.Busy()
	now.TurnRecorded, now.Background = !now.Busy, len(c.tasks) > 0
	// Nobody else can switch the conversation.
	now.SwitchedByMessage = true
	for _, open := range c.requests {
		now.Requests = append(now.Requests, open.Request)
	}
	return now
}

// Busy reports whether the lead is at work. A turn is over only once the conversation shows all of it.
func (c *Claude) Busy() bool { return c.Status.Busy || c.InTurn() || c.turn.lastRecord != "" }

func (c *Claude) awaitRecords() {
	waiting := c.turn.lastRecord != "" && !c.InTurn() && !c.Status.Busy
	if !waiting && c.overdue != nil {
		c.overdue.Stop()
		c.overdue = nil
	} else if waiting && c.overdue == nil {
		var timer *time.Timer
		timer = time.AfterFunc(recordPatience, func() {
			c.Update(func() {
				if c.overdue == timer {
					c.overdue = nil
					c.Settle()
				}
			})
		})
		c.overdue = timer
	}
}

// Await waits, outside Update, until condition holds. It fails if Claude ends first or takes longer than patience.
func (c *Claude) Await(ctx context.Context, patience time.Duration, condition func() bool) error {
	switch err := c.mu.Await(ctx, c.ctx, patience, condition); {
	case errors.Is(err, driver.ErrTimedOut):
		return api.ClaudeSilent.Err()
	case errors.Is(err, driver.ErrEnded):
		return api.NotRunning.With(api.Args{Name: c.Launch.Name})
	default:
		return err
	}
}

// Hear takes in what an event means on either runtime.
func (c *Claude) Hear(event stream.Event) {
	c.Status.Controls = event.Controls.Or(c.Status.Controls)
	c.followTurn(event)
	switch event.Kind {
	case stream.Garbled:
		if !c.turn.garbled && event.Text != c.turn.garbledWith {
			c.turn.garbledWith = event.Text
			c.Observer.Notice(api.NoticeGarbled.With(api.Args{Detail: event.Text}))
		}
		c.turn.garbled = true
	case stream.TurnBegan:
		c.Status.Problem = nil
		c.Follow(event.Conversation, "")
	case stream.TurnEnded:
		c.Status.Usage.CostUSD = cmp.Or(event.Usage.CostUSD, c.Status.Usage.CostUSD)
		c.Status.Usage.ContextWindow = cmp.Or(event.Usage.ContextWindow, c.Status.Usage.ContextWindow)
		if event.Limited {
			c.Observer.Notice(api.NoticeLimitReached.With(api.Args{Detail: event.Text}))
		}
		c.Follow(c.Status.Conversation, "")
	case stream.Queued, stream.Started:
		c.acknowledges = true
		c.Report(evidence.Acknowledged{Name: event.ID, Started: event.Kind == stream.Started})
	case stream.Finished:
		if event.LoggedOut {
			c.Status.Problem = api.LoggedOut.Err()
		}
		c.Follow(c.Status.Conversation, "")
	}
	if c.replies.hear(event) {
		c.tellLog()
	}
}
