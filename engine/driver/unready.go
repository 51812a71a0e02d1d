package driver

import (
	"context"

	"kaiwu/engine/api"
)

// Unready is the part of a Process that has no Claude to talk to.
type Unready struct{}

// Deliver implements Process.
func (Unready) Deliver(context.Context, Message) error { return ErrNotNow }

// Interrupt implements Process.
func (Unready) Interrupt(context.Context, bool) error { return nil }

// Answer implements Process.
func (Unready) Answer(_ context.Context, answer api.Answer) error {
	return api.RequestClosed.With(api.Args{ID: answer.Request})
}

// SetMode implements Process.
func (Unready) SetMode(context.Context, api.Mode) error { return ErrNotNow }

// SetModel implements Process.
func (Unready) SetModel(context.Context, string, api.Effort) error { return ErrNotNow }
