package app

import (
	"errors"
	"sync"

	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/ui"
	"kaiwu/engine/api"
)

// Stop ends a session's Claude.
func (a *App) Stop(session string) { call(a, api.Stop, api.Ref{Session: session}, a.Report) }

// StopAll ends every session's Claude, and then calls stopped. If one cannot be ended, it says so instead.
func (a *App) StopAll(stopped func()) {
	a.background(func() error {
		sessions, err := api.List.Call(a.ctx, a.config.Client, api.None{})
		failures := make([]error, len(sessions))
		var stops sync.WaitGroup
		for i, session := range sessions {
			if session.State.Live() {
				stops.Go(func() { _, failures[i] = api.Stop.Call(a.ctx, a.config.Client, api.Ref{Session: session.ID}) })
			}
		}
		stops.Wait()
		return errors.Join(append(failures, err)...)
	}, func(err error) {
		if a.Report(err); err == nil {
			stopped()
		}
	})
}

// NewSession starts a session in a folder and shows it.
func (a *App) NewSession(folder string) { a.StartSession(api.NewSession{Dir: folder}, a.Report) }

// StartSession does so with more to choose. The session is not shown if the user has gone on to something else.
func (a *App) StartSession(wanted api.NewSession, done func(error)) {
	var started api.Session
	selected := a.memory.selected()
	draft := a.memory.Draft(selected)
	a.asCaller(func(caller api.Caller) (err error) {
		wanted.Caller = caller
		started, err = api.New.Call(a.ctx, a.config.Client, wanted)
		return err
	}, func(err error) {
		if done(err); err != nil {
			return
		}
		if _, known := a.session(started.ID); !known { // the stream may be behind, or ahead
			a.learn(started)
		}
		// A start can take seconds. What the user has begun to type meanwhile must not go on in the new session.
		if now := a.memory.selected(); now == started.ID || (now == selected && a.memory.Draft(now) == draft) {
			a.ShowSession(started.ID, "")
		}
	})
}

// Resume starts a session's Claude again.
func (a *App) Resume(session string) { a.startAgain(api.Resume, session, "") }

// Restart stops and resumes a session.
func (a *App) Restart(session string) { a.startAgain(api.Restart, session, "") }

func (a *App) startAgain(method api.Method[api.ResumeSession, api.Session], session string, runtime api.Runtime) {
	try := func(anyBackend bool, done func(error)) {
		a.asCaller(func(caller api.Caller) error {
			_, err := method.Call(a.ctx, a.config.Client, api.ResumeSession{Ref: api.Ref{Session: session}, Caller: caller, Runtime: runtime, AnyBackend: anyBackend})
			return err
		}, done)
	}
	try(false, func(err error) {
		if !api.OtherBackend.Is(err) {
			a.Report(err)
			return
		}
		a.ShowSession(session, "")
		screen := a.window.screen
		screen.Ask(ui.Question{
			Title:   screen.Say("other_backend_title"),
			Content: []fyne.CanvasObject{ui.Paragraph(text.Body.Of(screen.Say("other_backend_means")))},
			Confirm: screen.Say("resume_anyway"),
			Do:      func(done func(error)) { try(true, done) },
		})
	})
}
