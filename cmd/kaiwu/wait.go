package main

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"kaiwu/engine/api"
)

func (c *cli) waitCommand() *cobra.Command {
	var timeout time.Duration
	cmd := c.command("wait ID", func(args []string) error {
		return c.wait(ref(args[0]), timeout, func(api.Pending) bool { return true })
	})
	cmd.Flags().DurationVar(&timeout, "timeout", 0, "DURATION")
	return cmd
}

// wait returns once Claude is idle and none of the awaited messages is pending.
// It fails as soon as that cannot happen without the user.
func (c *cli) wait(which api.Ref, timeout time.Duration, awaited func(api.Pending) bool) error {
	return c.waitWhile(which, timeout, func(s api.Session) bool { return s.State != api.Idle }, awaited)
}

func (c *cli) waitWhile(which api.Ref, timeout time.Duration, working func(api.Session) bool, awaited func(api.Pending) bool) error {
	ctx := c.ctx
	if timeout != 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	var outcome error
	session, err := c.watchUntil(ctx, which, func(s api.Session) bool {
		outcome = c.obstacle(s, awaited)
		return outcome != nil || (!working(s) && !slices.ContainsFunc(s.Pending, awaited))
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return c.failure("wait.timeout", api.Args{Value: timeout.String(), Detail: c.stillAwaited(session, awaited)})
	} else if err != nil {
		return err
	}
	return outcome
}

func (c *cli) obstacle(s api.Session, awaited func(api.Pending) bool) error {
	if !s.State.Live() {
		return exit{statusFailed, c.endText(c.printable(s))}
	}
	if len(s.Requests) > 0 {
		request := c.printable(s).Requests[0]
		return c.failure("wait.needs_answer", api.Args{Name: s.Name, Detail: c.requestText(request) + "\n" + c.howToAnswer(s, request)})
	}
	for _, message := range s.Pending {
		stuck := message.State == api.Undelivered || message.State == api.Unconfirmed ||
			(message.State == api.Held && message.Reason == api.ForConversation)
		if stuck && awaited(message) {
			return c.failure("wait.needs_decision", api.Args{Detail: c.pendingText(s, message)})
		}
	}
	return nil
}

func (c *cli) stillAwaited(s api.Session, awaited func(api.Pending) bool) string {
	if s.ID == "" {
		return c.text("wait.no_engine")
	}
	text := c.format("wait.state", api.Args{Name: s.Name, Value: c.words.State(s.State)})
	if i := slices.IndexFunc(s.Pending, awaited); i >= 0 {
		text += "\n" + c.pendingText(s, s.Pending[i])
	}
	return text
}
