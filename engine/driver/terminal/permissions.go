package terminal

import (
	"context"
	"slices"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/hooks"
	"kaiwu/engine/claude/permission"
	"kaiwu/engine/claude/status"
)

// askedByHook is a request whose hook is waiting. The terminal asks too, and the first answer wins.
type askedByHook struct {
	request api.Request
	call    permission.Call
	// agent is empty for the lead, and toolUse when the call's PreToolUse was not seen.
	agent, toolUse string
	// drawn is true once Claude has said that it is waiting in the terminal too.
	drawn bool
	// output gets what the hook prints; nil leaves the request to the terminal.
	output chan []byte
}

// ask keeps the hook waiting until there is an answer. Nothing else ever makes it print one.
func (c *claude) ask(ctx context.Context, event hooks.Event) []byte {
	call := event.Call()
	if call.HookMayNotAllow() {
		c.update(func() { c.tools.claim(event) })
		return nil // Claude's own dialog becomes the request
	}
	asked := &askedByHook{request: call.Request(event.AgentName()), call: call, agent: event.Agent, output: make(chan []byte, 1)}
	c.update(func() {
		asked.toolUse = c.tools.claim(event)
		c.asked = append(c.asked, asked)
		c.readStatus()
	})
	select {
	case output := <-asked.output:
		return output
	case <-ctx.Done(): // Claude ends the hook when the user says no in the terminal
	case <-c.ctx.Done():
	}
	c.update(func() { c.closeRequests(nil, func(other *askedByHook) bool { return other == asked }) })
	return nil
}

// closeRequests ends the hooks that match, with this output.
func (c *claude) closeRequests(output []byte, matches func(*askedByHook) bool) {
	c.asked = slices.DeleteFunc(c.asked, func(asked *askedByHook) bool {
		if !matches(asked) {
			return false
		}
		asked.output <- output
		c.dialog.since = time.Now() // its dialog may linger for a moment
		return true
	})
}

// closeAnsweredRequests notices a yes in the terminal, after which Claude leaves the hook running.
func (c *claude) closeAnsweredRequests() {
	now := c.files.status
	for _, asked := range c.asked {
		asked.drawn = asked.drawn || (now.Activity == status.Waiting && !now.InCommand() && (asked.agent == "" || !c.leadIsAsking()))
	}
	if now.Activity == status.Idle || now.Activity == status.Busy {
		c.closeRequests(nil, func(asked *askedByHook) bool { return asked.drawn })
	}
}

// handHiddenRequestsToTerminal is for a user who is at the terminal: Claude draws
// a background subagent's request only once no hook is waiting for it.
func (c *claude) handHiddenRequestsToTerminal() {
	c.closeRequests(nil, func(asked *askedByHook) bool { return asked.agent != "" && !asked.drawn })
}

func (c *claude) leadIsAsking() bool {
	return slices.ContainsFunc(c.asked, func(asked *askedByHook) bool { return asked.agent == "" })
}

func (c *claude) toolDone(toolUse string) {
	c.tools.forget(toolUse)
	c.closeRequests(nil, func(asked *askedByHook) bool { return asked.toolUse != "" && asked.toolUse == toolUse })
}

func (c *claude) requests() []api.Request {
	var requests []api.Request
	for _, asked := range c.asked {
		requests = append(requests, asked.request)
	}
	// A hook is not told why Claude asks. With one request, the dialog on the screen is that one's, and says why.
	shown := c.view.Dialog
	if len(c.asked) == 1 && c.asked[0].drawn && shown != nil {
		requests[0].Reason = shown.Reason
	}
	if c.dialog.request != nil {
		request := *c.dialog.request
		request.Careful = shown != nil && shown.AsksOnce()
		requests = append(requests, request)
	}
	return requests
}

// Answer implements driver.Process.
func (c *claude) Answer(ctx context.Context, answer api.Answer) error {
	byHook := false
	c.update(func() {
		c.readStatus()
		c.closeAnsweredRequests()
		i := slices.IndexFunc(c.asked, func(asked *askedByHook) bool { return asked.request.ID == answer.Request })
		if byHook = i >= 0; byHook {
			answered := c.asked[i]
			c.closeRequests(hooks.Decide(answered.call.Decide(answer)), func(asked *askedByHook) bool { return asked == answered })
		}
	})
	if byHook {
		return nil
	}
	return c.answerOnScreen(ctx, answer)
}
