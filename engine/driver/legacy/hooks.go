package legacy

import (
	"context"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/hooks"
)

// Hook implements driver.Process.
func (c *claude) Hook(ctx context.Context, payload []byte) []byte {
	event := hooks.Parse(payload)
	var t *turn
	c.Update(func() {
		if t = c.turn; t != nil {
			c.Conversation.FollowHook(event)
		}
	})
	switch {
	case t == nil:
	case event.Name == hooks.PermissionRequest:
		return c.askPermission(ctx, t, event)
	case event.Name == hooks.Elicitation:
		return c.ask(ctx, event.Request(), func(answer api.Answer) []byte { return hooks.Outcome(event.Decide(answer)) })
	case event.Agent != "":
	case event.Name == hooks.SessionStart:
		c.Update(func() { t.hooksHeard = true })
	case event.Name == hooks.UserPromptSubmit:
		return c.guardCommand(t, event.Prompt)
	}
	return nil
}

func (c *claude) askPermission(ctx context.Context, t *turn, event hooks.Event) []byte {
	call := event.Call()
	return c.ask(ctx, call.Request(event.AgentName()), func(answer api.Answer) []byte {
		c.Update(func() {
			t.process.AnsweredByHook(call, answer)
			if answer.Is(api.AllowSession) {
				c.allowed = append(c.allowed, call.SessionRules()...)
			}
		})
		return hooks.Decide(call.Decide(answer))
	})
}

// ask keeps the hook waiting until there is an answer, and returns its reply. With none, Claude takes it as a no.
func (c *claude) ask(ctx context.Context, request api.Request, reply func(api.Answer) []byte) []byte {
	output := make(chan []byte, 1)
	c.Update(func() {
		c.Requests.Ask(request.ID, request, func(_ context.Context, answer api.Answer) error {
			output <- reply(answer)
			return nil
		})
	})
	select {
	case decision := <-output:
		return decision
	case <-ctx.Done():
	case <-c.Done():
	}
	c.Update(func() { c.Requests.Withdraw(request.ID) })
	return nil
}
