package main

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"kaiwu/engine/api"
	"kaiwu/engine/client"
)

func (c *cli) waitCommand() *cobra.Command {
	var timeout time.Duration
	cmd := c.command("wait ID", func(args []string) error {
		_, err := c.wait(ref(args[0]), timeout, goal{})
		return err
	})
	timeoutFlag(cmd, &timeout)
	return cmd
}

// goal is what a wait is for. The zero value is an idle session with nothing pending.
type goal struct {
	// agent is a teammate or run that has to be idle in place of the lead.
	agent string
	// message is the only one that has to be delivered.
	message string
}

func (g goal) ofLead() bool { return g.agent == "" || g.agent == api.Lead }

func (g goal) awaits(pending api.Pending) bool {
	if g.message != "" {
		return pending.ID == g.message
	}
	return g.ofLead() || pending.To == g.agent
}

// stoppedBy reports whether a request is in the way. A run is a Claude of its own, so only its own are.
func (g goal) stoppedBy(s api.Session, request api.Request) bool {
	agent, _ := s.FindAgent(g.agent)
	return g.ofLead() || agent.Run == nil || request.Agent == agent.Name
}

// wait returns the session once the goal is reached. It fails as soon as that cannot happen without the user.
func (c *cli) wait(which api.Ref, timeout time.Duration, wanted goal) (api.Session, error) {
	ctx, cancel := c.within(timeout)
	defer cancel()
	var obstacle error
	last, err := c.watchUntil(ctx, which, func(s api.Session) bool {
		obstacle = c.obstacle(s, wanted)
		return obstacle != nil || (!slices.ContainsFunc(s.Pending, wanted.awaits) && !s.Working(wanted.agent))
	})
	if err != nil && ctx.Err() != nil {
		err = c.timedOut(timeout, last, wanted)
	}
	return last, cmp.Or(err, obstacle)
}

// within takes no timeout for no limit.
func (c *cli) within(timeout time.Duration) (context.Context, context.CancelFunc) {
	if timeout == 0 {
		return context.WithCancel(c.ctx)
	}
	return context.WithTimeout(c.ctx, timeout)
}

func (c *cli) timedOut(timeout time.Duration, last api.Session, wanted goal) error {
	return c.failure("wait.timeout", api.Args{Value: timeout.String(), Detail: c.stillAwaited(last, wanted)})
}

// obstacle returns why the goal cannot be reached without the user, or nil. A usage limit is none, because the
// turn has ended, and neither is a problem such as a lost link, which may pass.
func (c *cli) obstacle(s api.Session, wanted goal) error {
	if s = client.Complete(s); !s.State.Live() {
		return exit{statusFailed, c.endText(c.printable(s))}
	}
	for _, need := range s.Attention.Needs {
		switch need.Kind {
		case api.RequestNeed:
			if request, _ := s.FindRequest(need.ID); wanted.stoppedBy(s, request) {
				s = c.printable(s)
				request, _ = s.FindRequest(need.ID)
				return c.failure("wait.needs_answer", api.Args{Name: s.Name, Detail: c.requestText(request) + "\n" + c.howToAnswer(s, request)})
			}
		case api.UndeliveredNeed, api.HeldNeed:
			if message, _ := s.FindPending(need.ID); wanted.awaits(message) {
				return c.failure("wait.needs_decision", api.Args{Detail: c.pendingText(s, message)})
			}
		}
	}
	return nil
}

func (c *cli) stillAwaited(s api.Session, wanted goal) string {
	if s.ID == "" {
		return c.text("wait.no_engine")
	}
	text := c.format("wait.state", api.Args{Name: s.Name, Value: c.words.State(s.State)})
	if i := slices.IndexFunc(s.Pending, wanted.awaits); i >= 0 {
		text += "\n" + c.pendingText(s, s.Pending[i])
	}
	return text
}
