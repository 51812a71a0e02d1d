package headless

import (
	"cmp"
	"context"
	"errors"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/stream"
	"kaiwu/engine/driver"
	"kaiwu/engine/evidence"
)

const (
	// recordPatience is how long after a turn the transcript may take to show it.
	recordPatience = 10 * time.Second
	// askTime is far more than Claude needs from the beginning of a turn to asking the model.
	askTime = time.Second
)

// Claude is one session's conversation, over one process or many.
// Status, the parts, and the methods that take no context belong inside Update, unless they say otherwise.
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
	Status       driver.Status
	Reporter     *driver.Reporter
	Turns        *Turns
	Conversation *Conversation
	Requests     Requests
	children     children

	ending bool
	// died means that the process ended in mid-turn, and that End is about to be called. That turn must not look finished meanwhile.
	died bool
	// acknowledges is true once Claude's output has shown that it announces each message that it starts.
	acknowledges bool
	// garbled is true once this turn has had a line that cannot be read. garbledWith is
	// the last such line that the user was told of: a launcher script prints the same one for every process.
	garbled     bool
	garbledWith string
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
	c.Reporter.Tell()
	c.mu.Announce()
}

func (c *Claude) status() driver.Status {
	now := c.Status
	now.Ready, now.Busy = now.Ready && !c.ending && !c.died, c.Busy()
	now.TurnRecorded, now.Background, now.Requests = !now.Busy, c.Turns.inBackground(), c.Requests.list()
	return now
}

// Busy reports whether the lead is at work. A turn is over only once the conversation shows all of it.
func (c *Claude) Busy() bool {
	return c.Status.Busy || c.Turns.Running() || c.Conversation.awaited != ""
}

// awaitRecords limits the time for which a missing record alone keeps the session busy.
func (c *Claude) awaitRecords() {
	waiting := c.Conversation.awaited != "" && !c.Turns.Running() && !c.Status.Busy
	if !waiting && c.overdue != nil {
		c.overdue.Stop()
		c.overdue = nil
	} else if waiting && c.overdue == nil {
		var timer *time.Timer
		timer = time.AfterFunc(recordPatience, func() {
			c.Update(func() {
				if c.overdue == timer {
					c.overdue = nil
					c.Conversation.Settle()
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

// AwaitAsked is called outside Update, before a turn is cut short. Claude records a prompt before the model
// has it, so a turn that ended in between would count as delivered a message that the model never saw.
func (c *Claude) AwaitAsked(ctx context.Context) {
	var began time.Time
	c.Update(func() { began = c.Turns.unanswered })
	_ = c.Await(ctx, time.Until(began.Add(askTime)), func() bool { return c.Turns.unanswered.IsZero() })
}

// Hear takes in what an event means on either runtime.
func (c *Claude) Hear(event stream.Event) {
	c.Status.Controls = event.Controls.Or(c.Status.Controls)
	c.Turns.hear(event)
	switch event.Kind {
	case stream.Garbled:
		if !c.garbled && event.Text != c.garbledWith {
			c.garbledWith = event.Text
			c.Observer.Notice(api.NoticeGarbled.With(api.Args{Detail: event.Text}))
		}
		c.garbled = true
	case stream.TurnBegan:
		c.Status.Problem, c.garbled = nil, false
	case stream.TurnEnded:
		c.Status.Usage.CostUSD = cmp.Or(event.Usage.CostUSD, c.Status.Usage.CostUSD)
		c.Status.Usage.ContextWindow = cmp.Or(event.Usage.ContextWindow, c.Status.Usage.ContextWindow)
		if event.Limited {
			c.Observer.Notice(api.NoticeLimitReached.With(api.Args{Detail: event.Text}))
		}
	case stream.Queued, stream.Started:
		c.acknowledges = true
		c.Reporter.Add(evidence.Acknowledged{Name: event.ID, Started: event.Kind == stream.Started})
	case stream.Finished:
		if event.LoggedOut {
			c.Status.Problem = api.LoggedOut.Err()
		}
	}
	c.Conversation.hear(event)
}
