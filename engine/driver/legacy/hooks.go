package legacy

import (
	"context"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/hooks"
	"kaiwu/engine/claude/permission"
)

// Hook implements driver.Process.
func (c *claude) Hook(ctx context.Context, payload []byte) []byte {
	event := hooks.Parse(payload)
	var t *turn
	c.Update(func() {
		if t = c.turn; t != nil {
			c.FollowHook(event)
		}
	})
	switch {
	case t == nil:
	case event.Name == hooks.PermissionRequest:
		return c.ask(ctx, event)
	case event.Agent != "":
	case event.Name == hooks.SessionStart:
		c.Update(func() { t.hooksHeard = true })
	case event.Name == hooks.UserPromptSubmit:
		return c.guardCommand(t, event.Prompt)
	}
	return nil
}

// ask keeps the hook waiting until there is an answer. With none, Claude denies the call.
func (c *claude) ask(ctx context.Context, event hooks.Event) []byte {
	call := permission.Call{Tool: event.Tool, Input: event.ToolInput, Suggestions: event.Suggestions}
	request := call.Request(event.AgentName())
	output := make(chan []byte, 1)
	c.Update(func() {
		c.Ask(request.ID, request, func(_ context.Context, answer api.Answer) error {
			if answer.Is(api.AllowSession) {
				c.Update(func() { c.allowed = append(c.allowed, call.SessionRules()...) })
			}
			output <- hooks.Decide(call.Decide(answer))
			return nil
		})
	})
	select {
	case decision := <-output:
		return decision
	case <-ctx.Done():
	case <-c.Done():
	}
	c.Update(func() { c.Withdraw(request.ID) })
	return nil
}
