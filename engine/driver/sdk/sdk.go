// Package sdk drives one long-lived Claude over the Agent SDK's protocol: JSON lines in both directions.
package sdk

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/hooks"
	"kaiwu/engine/claude/launch"
	"kaiwu/engine/claude/stream"
	"kaiwu/engine/driver"
	"kaiwu/engine/driver/headless"
)

// answerPatience is how long Claude may take over a request. The handshake waits for the user's start-up hooks.
const answerPatience = time.Minute

// Runtime is the Agent SDK.
type Runtime struct{ headless.Runtime }

type claude struct {
	*headless.Claude
	process *headless.Process
	// writing keeps lines whole. It is never taken inside Update: a write may have to wait for Claude.
	writing sync.Mutex
	// replaceable means that another runtime would do what the user asked for.
	replaceable bool

	// The rest belongs inside Update.
	welcome  stream.Welcome
	commands []string
	// answers has an entry for each open request of Kaiwu's, which is nil until Claude has answered.
	answers map[string]*stream.Event
	// warnedOfModel is the last model that was said to ignore the limit on thinking.
	warnedOfModel string
}

// Start implements driver.Runtime.
func (r Runtime) Start(_ context.Context, l driver.Launch, observer driver.Observer) (driver.Process, error) {
	options, err := stream.ParseOptions(l.Options.Advanced)
	if err != nil {
		return nil, err
	}
	base, err := r.Begin(l, observer)
	if err != nil {
		return nil, err
	}
	// Advanced options may forbid tools, and may themselves be why Claude does not start.
	c := &claude{Claude: base, replaceable: options.Empty(), answers: map[string]*stream.Event{}}
	advanced, err := options.Flags(c.Files)
	if err == nil {
		c.Update(func() {
			c.Status.Can = api.Capabilities{LiveControls: true, Options: true, Forwards: true, Rewind: l.Options.Checkpoints}
			flags := slices.Concat(stream.TwoWayFlags(l.Options.MaxThinkingTokens), advanced, launch.Arguments(l.Controls, l.Conversation))
			if c.process, err = c.Spawn(stream.TwoWayEnvironment(l.Env, l.Options.Checkpoints), flags, hooks.SessionStart); err == nil {
				c.Conversation.Follow(l.Conversation, "")
			}
		})
	}
	if err != nil {
		c.Abandon()
		return nil, err
	}
	go c.listen()
	go c.shakeHands()
	return c, nil
}

func (c *claude) listen() {
	// A Claude that gives a reason in the protocol, such as a conversation that it cannot resume, does speak it.
	spoke := false
	problem := c.process.Listen(func(event stream.Event) {
		spoke = spoke || event.Kind == stream.TurnEnded
		c.hear(event)
	})
	c.fail(problem, !spoke)
}

func (c *claude) fail(problem *api.Problem, protocolSuspect bool) {
	exit := driver.Exit{Failed: true, Problem: problem}
	c.Update(func() { exit.Unusable = protocolSuspect && c.replaceable && !c.Status.Ready })
	c.End(exit)
}

func (c *claude) shakeHands() {
	ctx := context.Background()
	welcome, err := ask(ctx, c, stream.Initialize())
	if api.NotRunning.Is(err) {
		return // its exit says why
	} else if err != nil {
		c.fail(api.NoHandshake.With(api.Args{Detail: api.AsProblem(err).Args.Detail}), true)
		return
	}
	settings, _ := ask(ctx, c, stream.GetSettings()) // the first turn names the model too
	c.Update(func() {
		c.welcome, c.commands = welcome, append(c.commands, welcome.CommandNames()...)
		// Older versions do not name their mode before the first turn.
		c.Status.Controls = settings.Applied.Or(api.Controls{Mode: cmp.Or(welcome.Mode, c.Launch.Controls.Mode, settings.DefaultMode())})
		c.Status.Ready = true
	})
}

func (c *claude) hear(event stream.Event) {
	c.Hear(event)
	for _, command := range event.Commands {
		if !slices.Contains(c.commands, command) {
			c.commands = append(c.commands, command)
		}
	}
	switch event.Kind {
	case stream.TurnBegan:
		c.Requests.Withdraw(rewindRequest) // its list of files is out of date
		c.warnIfThinkingIsUnlimited()
	case stream.Answered:
		if _, open := c.answers[event.ID]; open {
			c.answers[event.ID] = &event
		}
	case stream.Asked:
		c.Requests.Ask(event.ID, event.Call.Request(c.Turns.AgentName(event.Agent)), func(_ context.Context, answer api.Answer) error {
			return c.write(stream.Decision(event.ID, event.Call.DecideWithInput(answer)))
		})
	case stream.Elicited:
		c.Requests.Ask(event.ID, event.Elicitation.Request(), func(_ context.Context, answer api.Answer) error {
			return c.write(stream.Outcome(event.ID, event.Elicitation.Decide(answer)))
		})
	case stream.Withdrawn:
		c.Requests.Withdraw(event.ID)
	case stream.AskedOther:
		go func() { _ = c.write(stream.Refusal(event.ID)) }()
	}
}

// Hook implements driver.Process. The one hook says where the transcript will be, which the output never does.
func (c *claude) Hook(_ context.Context, payload []byte) []byte {
	c.Update(func() { c.Conversation.FollowHook(hooks.Parse(payload)) })
	return nil
}
