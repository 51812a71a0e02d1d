// Package legacy runs `claude -p` once for each turn. Between turns there is no process.
package legacy

import (
	"context"
	"slices"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/hooks"
	"kaiwu/engine/claude/launch"
	"kaiwu/engine/claude/stream"
	"kaiwu/engine/driver"
	"kaiwu/engine/driver/headless"
	"kaiwu/engine/evidence"
)

const (
	// recordPatience is how long an interrupt waits for Claude to start and record the prompt.
	recordPatience = 30 * time.Second
	// exitPatience is how long Claude then gets to end by itself.
	exitPatience = 10 * time.Second
)

// Runtime is the legacy runtime.
type Runtime struct{ headless.Runtime }

type claude struct {
	*headless.Claude

	// These belong inside Update. chosen has the model and effort for the next turn.
	chosen api.Controls
	// allowed are the rules that the user has allowed for the session, which is longer than a process.
	allowed       []string
	turn          *turn
	commands      []string
	warnedOfHooks bool
}

// turn is one process.
type turn struct {
	process *headless.Process
	message evidence.Handed
	// began and ended are what Claude's output has said.
	began, ended bool
	interrupted  bool
	hooksHeard   bool
}

// Start implements driver.Runtime.
func (r Runtime) Start(_ context.Context, l driver.Launch, observer driver.Observer) (driver.Process, error) {
	base, err := r.Begin(l, observer)
	if err != nil {
		return nil, err
	}
	c := &claude{Claude: base, chosen: l.Controls}
	c.Update(func() {
		c.Status.Ready, c.Status.Controls = true, l.Controls
		c.Status.Can = api.Capabilities{LiveControls: true, SealedTurns: true, NoQuestions: true}
		c.Conversation.Follow(l.Conversation, "")
	})
	return c, nil
}

// Deliver implements driver.Process.
func (c *claude) Deliver(_ context.Context, message driver.Message) error {
	t := &turn{message: headless.Prepare(message)}
	if t.message.Command == stream.RewindCommand {
		return api.NoCheckpoints.Err()
	}
	c.learnCommands(t.message.Command)
	err := driver.ErrNotNow
	c.Update(func() {
		if c.turn == nil {
			err = c.begin(t)
		}
	})
	if err != nil {
		return err
	}
	go c.listen(t)
	go t.process.Finish(t.message.Text)
	return nil
}

func (c *claude) begin(t *turn) (err error) {
	conversation, err := c.NextProcess()
	if err != nil {
		return err
	}
	events := []string{hooks.SessionStart, hooks.PermissionRequest, hooks.Elicitation}
	if t.message.Command != "" && !slices.Contains(c.commands, t.message.Command) {
		events = append(events, hooks.UserPromptSubmit)
	}
	allowing, err := stream.AllowFlags(c.Files, c.allowed)
	if err != nil {
		return c.Explain(err)
	}
	// A resume does not bring back the mode.
	controls := api.Controls{Mode: c.Status.Controls.Mode}.Or(c.chosen)
	flags := slices.Concat(stream.OneTurnFlags(), launch.Arguments(controls, conversation), allowing)
	if t.process, err = c.Spawn(c.Launch.Env, flags, events...); err != nil {
		return err
	}
	c.turn, c.Status.Busy = t, true
	return c.Hand(t.message)
}

func (c *claude) listen(t *turn) {
	problem := t.process.Listen(func(event stream.Event) {
		c.Hear(event)
		switch event.Kind {
		case stream.TurnBegan:
			c.commands = event.Commands
			t.began, t.ended = true, false
			c.Reporter.Add(evidence.Acknowledged{Name: t.message.Name, Started: true})
			if !t.hooksHeard && !c.warnedOfHooks {
				c.warnedOfHooks = true
				c.Observer.Notice(api.NoticeHooksOff.Err())
			}
		case stream.TurnEnded:
			t.ended = true
		}
	})
	failed := false
	c.Update(func() {
		if failed = !t.interrupted && (!t.began || !t.ended); failed {
			c.Status.Ready = false
			// Claude says that a turn has begun before it asks the model anything.
			if !t.began {
				c.WithdrawMessage(t.message.Message)
			}
			return
		}
		c.Conversation.Settle()
		c.Reporter.Add(evidence.Ended{Finished: true})
		c.MarkIfCutOff()
		c.turn, c.Status.Busy = nil, false
	})
	if failed {
		c.End(driver.Exit{Failed: true, Problem: problem})
	}
}

// Interrupt implements driver.Process. It returns when the process has ended.
func (c *claude) Interrupt(ctx context.Context, forMessage bool) error {
	var t *turn
	if c.Update(func() { t = c.turn }); t == nil {
		return nil
	}
	over := func() bool { return c.turn != t }
	// A Claude that is still starting would just die, and the prompt with it.
	if err := c.Await(ctx, recordPatience, func() bool { return t.began || over() }); err != nil && !api.ClaudeSilent.Is(err) {
		return err
	}
	if forMessage {
		c.AwaitAsked(ctx)
	}
	c.Update(func() { t.interrupted = true })
	t.process.Interrupt()
	if err := c.Await(ctx, exitPatience, over); !api.ClaudeSilent.Is(err) {
		return err
	}
	t.process.Cut()
	return c.Await(ctx, exitPatience, over)
}

// SetMode implements driver.Process. The mode is a flag of the next process.
func (c *claude) SetMode(_ context.Context, mode api.Mode) error {
	if c.learnMode() {
		return driver.ErrNotNow // the session first has to hear which mode is its own
	}
	err := driver.ErrNotNow
	c.Update(func() {
		if c.turn == nil {
			c.Status.Controls.Mode, err = mode, nil
		}
	})
	return err
}

// SetModel implements driver.Process.
func (c *claude) SetModel(_ context.Context, model string, effort api.Effort) error {
	if model != "" && !launch.LooksLikeModel(model) {
		return api.UnknownModel.With(api.Args{Value: model})
	}
	wanted := api.Controls{Model: model, Effort: effort}
	c.Update(func() { c.chosen, c.Status.Controls = wanted.Or(c.chosen), wanted.Or(c.Status.Controls) })
	return nil
}
