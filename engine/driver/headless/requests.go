package headless

import (
	"context"
	"slices"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/permission"
	"kaiwu/engine/claude/stream"
)

// consentRefused is the notice that Claude did not run what the user allowed.
const consentRefused api.Code = "request.consent_refused"

// Requests are those that wait for the user's answer. They belong inside Update.
type Requests struct{ open []*request }

type request struct {
	api.Request
	key    string
	settle func(context.Context, api.Answer) error
}

// Ask opens a request. settle gets the first answer, outside Update, unless key is withdrawn before.
func (r *Requests) Ask(key string, asked api.Request, settle func(context.Context, api.Answer) error) {
	r.open = append(r.open, &request{asked, key, settle})
}

// Withdraw closes a request with no answer.
func (r *Requests) Withdraw(key string) {
	r.open = slices.DeleteFunc(r.open, func(open *request) bool { return open.key == key })
}

// take closes the request with this id and returns it, or nil if it is not open.
func (r *Requests) take(id string) *request {
	i := slices.IndexFunc(r.open, func(open *request) bool { return open.ID == id })
	if i < 0 {
		return nil
	}
	taken := r.open[i]
	r.Withdraw(taken.key)
	return taken
}

func (r *Requests) list() (all []api.Request) {
	for _, open := range r.open {
		all = append(all, open.Request)
	}
	return all
}

// Answer implements driver.Process.
func (c *Claude) Answer(ctx context.Context, answer api.Answer) error {
	var answered *request
	c.Update(func() { answered = c.Requests.take(answer.Request) })
	if answered == nil {
		return api.RequestClosed.With(api.Args{ID: answer.Request})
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
