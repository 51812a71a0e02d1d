package app

import (
	"context"
	"strings"
	"time"

	"kaiwu/app/pane"
	"kaiwu/engine/api"
)

// composerActions joins the parts of the app that a composer calls.
type composerActions struct {
	*Conversations
	*pastedImages
	place *place
}

func (c composerActions) Send(message api.Message, done func(error)) { c.place.send(message, done) }

func (c composerActions) Report(err error) { c.place.app.Report(err) }

// cardActions joins the parts of the app that the cards call.
type cardActions struct {
	*Conversations
	*Lifecycle
	*Terminals
	place *place
}

func (c cardActions) ShowTerminal(string) { c.place.pane.Open(pane.Claude) }

// GoOn sends the one word that its button says. Draft comments stay behind.
func (c cardActions) GoOn(session string) {
	c.place.send(api.Message{Ref: api.Ref{Session: session}, Text: c.place.screen.Say("go_on"), Comments: api.WithoutComments}, c.Report)
}

func (c cardActions) Report(err error) { c.place.app.Report(err) }

// paneActions serves the terminal pane.
type paneActions struct{ *Terminals }

func (p paneActions) AttachCommand(ctx context.Context, session string, tab pane.Tab) (api.AttachCommand, error) {
	ref := api.Ref{Session: session}
	if tab == pane.Shell {
		return api.OpenShell.Call(ctx, p.engine.client, api.ShellRequest{Ref: ref, Caller: p.engine.caller()})
	}
	return api.Attach.Call(ctx, p.engine.client, ref)
}

// send sends a message, and shows where it will appear.
func (p *place) send(message api.Message, done func(error)) {
	if p.window.problem != nil {
		p.window.showProblem(nil)
	}
	p.review.Diff.Close()
	p.front().conversation.ShowLatest()
	p.app.windows.typed = time.Time{} // the sentence is finished
	if p.commands == nil {
		p.commands = map[string]int{}
	}
	commands, keys := p.commands, p.keys
	p.app.Conversations.send(message, func(id string, err error) {
		if done(err); err == nil && strings.HasPrefix(strings.TrimSpace(message.Text), "/") {
			commands[id] = keys
		}
		p.app.windows.update() // text that came back may belong to another place by now
		p.review.Reread()      // the draft comments may have gone with it
	})
}
