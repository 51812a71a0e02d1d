package app

import (
	"context"

	"kaiwu/engine/api"
	"kaiwu/engine/client"
)

// connection is the app's way to the engine: it holds what the engine last said, and runs calls off the UI thread.
type connection struct {
	client.State

	ctx    context.Context //nolint:containedctx // it ends every call when the app does
	client *client.Client
	shell  *loginShell
	onUI   func(func())
	report func(error)

	// listed has every session that the engine has listed, even if it has gone since. arrivals wait for one that it has not.
	listed   map[string]bool
	arrivals map[string]func()
}

// Report shows an error in the window, unless it is nil.
func (c *connection) Report(err error) { c.report(err) }

func (c *connection) online() bool { return c.Offline == nil }

// whenListed calls then once the session is in State. The answer that a session has started can overtake the mirror.
func (c *connection) whenListed(session string, then func()) {
	if c.listed[session] {
		then()
	} else {
		c.arrivals[session] = then
	}
}

// noteArrivals is called after each change of State. Nobody is kept waiting for an engine that has gone.
func (c *connection) noteArrivals() {
	for _, session := range c.Sessions {
		c.listed[session.ID] = true
	}
	for session, then := range c.arrivals {
		if c.listed[session] || !c.online() {
			delete(c.arrivals, session)
			then()
		}
	}
}

// do runs a function on the UI thread, unless ctx has ended by then.
func (c *connection) do(ctx context.Context, then func()) {
	c.onUI(func() {
		if ctx.Err() == nil {
			then()
		}
	})
}

// background runs work off the UI thread, and then gives its error to done on the UI thread.
func (c *connection) background(work func() error, done func(error)) {
	go func() {
		err := work()
		c.do(c.ctx, func() { done(err) })
	}()
}

// fetch runs a method and gives its result to then, on the UI thread.
func fetch[In, Out any](c *connection, method api.Method[In, Out], in In, then func(Out, error)) {
	var out Out
	c.background(func() (err error) {
		out, err = method.Call(c.ctx, c.client, in)
		return err
	}, func(err error) { then(out, err) })
}

// call runs a method whose result is of no interest, because the mirror brings whatever it changed.
func call[In, Out any](c *connection, method api.Method[In, Out], in In, done func(error)) {
	fetch(c, method, in, func(_ Out, err error) { done(err) })
}
