package app

import (
	"errors"
	"sync"

	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/ui"
	"kaiwu/engine/api"
)

// Lifecycle starts, stops and resumes sessions.
type Lifecycle struct {
	engine  *connection
	windows *windows
	// question is the last one that tryToStart asked.
	question *ui.Dialog
}

// Stop ends a session's Claude.
func (l *Lifecycle) Stop(session string) {
	call(l.engine, api.Stop, api.Ref{Session: session}, l.engine.Report)
}

// StopAll ends every session's Claude, and then calls stopped. If one cannot be ended, it says so instead.
func (l *Lifecycle) StopAll(stopped func()) {
	l.engine.background(func() error {
		sessions, err := api.List.Call(l.engine.ctx, l.engine.client, api.None{})
		failures := make([]error, len(sessions))
		var stops sync.WaitGroup
		for i, session := range sessions {
			if session.Allows(api.StopAction) {
				stops.Go(func() { _, failures[i] = api.Stop.Call(l.engine.ctx, l.engine.client, api.Ref{Session: session.ID}) })
			}
		}
		stops.Wait()
		return errors.Join(append(failures, err)...)
	}, func(err error) {
		if l.engine.Report(err); err == nil {
			stopped()
		}
	})
}

// NewSession starts a session in a folder and shows it.
func (l *Lifecycle) NewSession(folder string) {
	l.StartSession(api.NewSession{Dir: folder}, l.engine.Report)
}

// StartSession starts a session and shows it. The session is not shown if the user has gone on to something else.
func (l *Lifecycle) StartSession(wanted api.NewSession, done func(error)) {
	var started api.Session
	before := l.windows.doing()
	l.engine.asCaller(func(caller api.Caller) (err error) {
		wanted.Caller = caller
		started, err = api.New.Call(l.engine.ctx, l.engine.client, wanted)
		return err
	}, func(err error) {
		if err != nil {
			done(err)
			return
		}
		l.engine.whenListed(started.ID, func() {
			done(nil)
			// A start can take seconds. What the user has begun to type meanwhile must not go on in the new session.
			if now := l.windows.doing(); now.session == started.ID || now == before {
				l.windows.show(started.ID)
			}
		})
	})
}

// Resume starts a session's Claude again.
func (l *Lifecycle) Resume(session string) { l.startAgain(api.Resume, session, "") }

// Restart stops and resumes a session.
func (l *Lifecycle) Restart(session string) { l.startAgain(api.Restart, session, "") }

// NewConversation starts a session's Claude again with an empty conversation.
func (l *Lifecycle) NewConversation(session string) {
	l.tryToStart(api.Restart, api.ResumeSession{Ref: api.Ref{Session: session}, NewConversation: true}, l.engine.Report)
}

func (l *Lifecycle) startAgain(method api.Method[api.ResumeSession, api.Session], session string, runtime api.Runtime) {
	l.tryToStart(method, api.ResumeSession{Ref: api.Ref{Session: session}, Runtime: runtime}, l.engine.Report)
}

// tryToStart turns a refusal that the user can overrule into a question, and tries again with their consent.
func (l *Lifecycle) tryToStart(method api.Method[api.ResumeSession, api.Session], wanted api.ResumeSession, done func(error)) {
	l.engine.asCaller(func(caller api.Caller) error {
		wanted.Caller = caller
		_, err := method.Call(l.engine.ctx, l.engine.client, wanted)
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
		l.windows.showUnasked(wanted.Session)
		screen := l.windows.used.screen
		title, why, confirm := screen.Say("other_backend_title"), screen.Say("other_backend_means"), screen.Say("resume_anyway")
		if api.TranscriptGone.Is(err) {
			title, why, confirm = screen.Say("transcript_gone_title"), screen.Explain(err), screen.Say("new_conversation")
		}
		if l.question != nil && !l.question.Closed() { // the tray can ask to resume while a dialog covers the window
			l.question.Close()
		}
		l.question = screen.Ask(ui.Question{
			Title: title, Content: []fyne.CanvasObject{ui.Paragraph(text.Body.Of(why))}, Confirm: confirm,
			Do: func(done func(error)) { l.tryToStart(method, wanted, done) },
		})
	})
}
