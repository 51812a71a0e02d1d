package app

import (
	"kaiwu/app/peek"
	"kaiwu/engine/api"
)

// composerActions joins the parts of the app that a composer calls.
type composerActions struct {
	*Conversations
	*pastedImages
	window *window
}

func (c composerActions) Send(message api.Message, done func(error)) { c.window.send(message, done) }

func (c composerActions) Report(err error) { c.window.app.Report(err) }

// cardActions joins the parts of the app that the cards call.
type cardActions struct {
	*Conversations
	*Lifecycle
	*Terminals
	window *window
}

func (c cardActions) Peek(session string) { c.window.peek(session) }

// GoOn sends the one word that its button says. Draft comments stay behind.
func (c cardActions) GoOn(session string) {
	c.window.send(api.Message{Ref: api.Ref{Session: session}, Text: c.window.screen.Say("go_on"), Comments: api.WithoutComments}, c.Report)
}

func (c cardActions) Report(err error) { c.window.app.Report(err) }

// send sends a message, and shows the place where it will appear.
func (w *window) send(message api.Message, done func(error)) {
	if w.problem != nil {
		w.showProblem(nil)
	}
	w.review.Diff.Close()
	w.front().conversation.ShowLatest()
	w.app.Conversations.send(message, func(err error) {
		done(err)
		w.review.Reread() // the draft comments may have gone with it
	})
}

// peek shows a session's terminal in the window.
func (w *window) peek(id string) {
	if session, ok := w.app.engine.Session(id); ok {
		peek.Open(w.screen, w.app.Terminals, session)
	}
}
