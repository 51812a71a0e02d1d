package headless

import (
	"cmp"
	"context"
	"slices"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/permission"
	"kaiwu/engine/claude/stream"
)

// consentRefused is the notice that Claude did not run what the user allowed.
const consentRefused api.Code = "request.consent_refused"

type request struct {
	api.Request
	key    string
	settle func(context.Context, api.Answer) error
}

// Ask opens a request. settle gets the first answer, outside Update, unless key is withdrawn before.
func (c *Claude) Ask(key string, asked api.Request, settle func(context.Context, api.Answer) error) {
	c.requests = append(c.requests, &request{asked, key, settle})
}

// Withdraw closes a request with no answer.
func (c *Claude) Withdraw(key string) {
	c.requests = slices.DeleteFunc(c.requests, func(open *request) bool { return open.key == key })
}

// AgentName names a subagent, and is empty for the lead.
func (c *Claude) AgentName(id string) string { return cmp.Or(c.tasks[id], id) }

// Answer implements driver.Process.
func (c *Claude) Answer(ctx context.Context, answer api.Answer) error {
	var answered *request
	c.Update(func() {
		if i := slices.IndexFunc(c.requests, func(open *request) bool { return open.ID == answer.Request }); i >= 0 {
			answered = c.requests[i]
			c.Withdraw(answered.key)
		}
	})
	if answered == nil {
		return api.RequestClosed.With(api.Args{Value: answer.Request})
	}
	return answered.settle(ctx, answer)
}

// AnsweredByHook notes an answer that a hook passes on, so that the user is told if Claude ignores their yes.
func (p *Process) AnsweredByHook(call permission.Call, answer api.Answer) {
	p.doubted[call.Tool] = call.HookMayNotAllow() && answer.Is(api.Allow)
}

func (p *Process) explainDenial(event stream.Event) {
	if event.Kind == stream.Denied && p.doubted[event.Call.Tool] {
		p.claude.Observer.Notice(consentRefused.With(api.Args{Name: event.Call.Tool}))
	}
}
