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

// NewConversation starts a session's Claude again with an empty conversation.
func (a *App) NewConversation(session string) {
	a.tryToStart(api.Restart, api.ResumeSession{Ref: api.Ref{Session: session}, NewConversation: true}, a.Report)
}

func (a *App) startAgain(method api.Method[api.ResumeSession, api.Session], session string, runtime api.Runtime) {
	a.tryToStart(method, api.ResumeSession{Ref: api.Ref{Session: session}, Runtime: runtime}, a.Report)
}

// tryToStart turns a refusal that the user can overrule into a question, and tries again with their consent.
func (a *App) tryToStart(method api.Method[api.ResumeSession, api.Session], wanted api.ResumeSession, done func(error)) {
	a.asCaller(func(caller api.Caller) error {
		wanted.Caller = caller
		_, err := method.Call(a.ctx, a.config.Client, wanted)
		return err
	}, func(err error) {
		switch {
		case api.OtherBackend.Is(err):
			wanted.AnyBackend = true
		case api.TranscriptGone.Is(err):
			wanted.NewConversation = true
		default:
			done(err)
			return
		}
		done(nil)
		a.ShowSession(wanted.Session, "")
		screen := a.window.screen
		title, why, confirm := screen.Say("other_backend_title"), screen.Say("other_backend_means"), screen.Say("resume_anyway")
		if api.TranscriptGone.Is(err) {
			title, why, confirm = screen.Say("transcript_gone_title"), screen.Explain(err), screen.Say("new_conversation")
		}
		screen.Ask(ui.Question{
			Title: title, Content: []fyne.CanvasObject{ui.Paragraph(text.Body.Of(why))}, Confirm: confirm,
			Do: func(done func(error)) { a.tryToStart(method, wanted, done) },
		})
	})
}
