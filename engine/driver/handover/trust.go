package handover

import (
	"context"
	"encoding/json"
	"sync/atomic"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/launch"
	"kaiwu/engine/driver"
)

// The wording of the trust question.
const (
	trustTitle  api.Code = "trust.title"
	trustDetail api.Code = "trust.detail"
)

// Folders is Kaiwu's own record of trust. Claude's is read, and never written.
type Folders interface {
	Trust(ctx context.Context, dir string) error
	TrustsAny(ctx context.Context, dirs []string) (bool, error)
}

// TrustFirst is a Runtime that starts nothing in a folder until the user trusts it.
// Outside its terminal Claude does not ask, yet runs the folder's hooks and MCP servers at once.
type TrustFirst struct {
	driver.Runtime
	Folders Folders
	Say     func(*api.Problem) string
}

// Start implements driver.Runtime.
func (t TrustFirst) Start(ctx context.Context, l driver.Launch, observer driver.Observer) (driver.Process, error) {
	sources := launch.TrustSources(l.Env, l.Dir)
	trusted, err := t.Folders.TrustsAny(ctx, sources)
	if err != nil {
		return nil, err
	}
	if trusted || launch.ClaudeTrusts(l.Env, sources) {
		return t.Runtime.Start(ctx, l, observer)
	}
	if err := l.Remember(json.RawMessage(`{}`)); err != nil {
		return nil, err
	}
	c := newChain(observer)
	q := &question{chain: c, id: api.NewRequestID(), start: func(ctx context.Context) (driver.Process, error) {
		if len(sources) > 0 {
			if err := t.Folders.Trust(ctx, sources[0]); err != nil {
				return nil, err
			}
		}
		return t.Runtime.Start(ctx, l, c)
	}}
	c.current = q
	observer.Report(driver.Report{Status: driver.Status{Obstacle: api.ForDialog, Requests: []api.Request{{
		ID: q.id, Kind: api.TrustRequest, Title: t.Say(trustTitle.Err()), Detail: t.Say(trustDetail.With(api.Args{Path: l.Dir})),
		Options: []api.Option{{ID: api.Trust}, {ID: api.Reject}, {ID: api.AlwaysTrust}, {ID: api.AlwaysReject}},
	}}}})
	return c, nil
}

// question is in the place of Claude until the user has answered.
type question struct {
	driver.Unready
	chain  *chain
	id     string
	start  func(context.Context) (driver.Process, error)
	closed atomic.Bool
}

func (q *question) Answer(ctx context.Context, answer api.Answer) error {
	switch {
	case answer.Request != q.id || q.closed.Swap(true):
		return q.Unready.Answer(ctx, answer)
	case answer.Is(api.Trust):
		q.chain.fail(q.chain.next(func() (driver.Process, error) { return q.start(context.WithoutCancel(ctx)) }))
	default:
		q.chain.Exited(driver.Exit{Problem: api.TrustRejected.Err()})
	}
	return nil
}

func (q *question) Stop(context.Context) error {
	if !q.closed.Swap(true) {
		q.chain.Exited(driver.Exit{})
	}
	return nil
}

func (*question) Hook(context.Context, []byte) []byte { return nil }
func (*question) Leave()                              {}
