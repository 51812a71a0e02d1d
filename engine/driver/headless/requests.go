package headless

import (
	"cmp"
	"context"
	"slices"

	"kaiwu/engine/api"
)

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
