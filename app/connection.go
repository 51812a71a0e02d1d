package app

import (
	"context"
	"time"

	"kaiwu/engine/api"
)

// The wait before another attempt to reach the engine doubles from the first to the last.
const firstRetry, lastRetry = 500 * time.Millisecond, 8 * time.Second

// do runs a function on the UI thread, unless ctx has ended by then.
func (a *App) do(ctx context.Context, then func()) {
	a.config.Do(func() {
		if ctx.Err() == nil {
			then()
		}
	})
}

// background runs work off the UI thread and gives its error to done on it.
func (a *App) background(work func() error, done func(error)) {
	go func() {
		err := work()
		a.do(a.ctx, func() { done(err) })
	}()
}

// fetch runs a method and gives its result to then, on the UI thread.
func fetch[In, Out any](a *App, method api.Method[In, Out], in In, then func(Out, error)) {
	var out Out
	a.background(func() (err error) {
		out, err = method.Call(a.ctx, a.config.Client, in)
		return err
	}, func(err error) { then(out, err) })
}

// call runs a method whose result is of no interest: the engine's stream brings whatever it changed.
func call[In, Out any](a *App, method api.Method[In, Out], in In, done func(error)) {
	fetch(a, method, in, func(_ Out, err error) { done(err) })
}

// inTurn is background for work that must reach a session in the order in which the user asked for it.
func (a *App) inTurn(session string, work func() error, done func(error)) {
	before, finished := a.inOrder[session], make(chan struct{})
	a.inOrder[session] = finished
	a.background(func() error {
		defer close(finished)
		if before != nil {
			<-before
		}
		return work()
	}, done)
}

func (a *App) stayConnected() {
	for wait := firstRetry; ; wait = min(2*wait, lastRetry) {
		settings, settingsErr := api.ListSettings.Call(a.ctx, a.config.Client, api.None{})
		if settingsErr == nil {
			a.do(a.ctx, func() { a.applySettings(settings) })
		}
		connected := false
		connection, hangUp := context.WithCancel(a.ctx)
		err := api.Watch.Each(a.ctx, a.config.Client, api.Ref{}, func(change api.Change) bool {
			first := !connected
			connected, wait = true, firstRetry
			a.do(a.ctx, func() { a.applyChange(change, first) })
			if first {
				go a.followSettings(connection)
			}
			if first && !api.EngineGone.Is(settingsErr) { // such as a mistake in the settings file
				a.do(a.ctx, func() { a.Report(settingsErr) })
			}
			return true
		})
		hangUp()
		a.do(a.ctx, func() {
			a.offline = err
			a.changed()
		})
		select {
		case <-a.ctx.Done():
			return
		case <-time.After(wait):
		}
	}
}
