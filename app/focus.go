package app

import (
	"fyne.io/fyne/v2"

	"kaiwu/app/pane"
	"kaiwu/app/terminal"
	"kaiwu/app/text"
	"kaiwu/app/ui"
	"kaiwu/engine/api"
)

// Where the keyboard is within a place, and what moves it.

func (p *place) focus() {
	switch _, ok := p.current(); {
	case !ok:
		p.screen.Canvas.Unfocus()
	case p.inPane && p.pane.IsOpen():
		p.pane.Focus()
	default:
		p.front().composer.Focus()
	}
}

func (p *place) toComposer() {
	p.inPane = false
	p.window.sides.activate(p)
}

// uncover brings back a conversation that the pane hides.
func (p *place) uncover() {
	if p.pane.Fills() {
		p.toComposer()
	}
}

// switchFocus takes the keyboard from the composer to the pane, or back.
func (p *place) switchFocus() {
	switch {
	case !p.pane.IsOpen():
		p.pane.Toggle()
	case p.inPane:
		p.toComposer()
	default:
		p.paneChanged(true)
	}
}

// used makes the place the active one when the user turns to it. A button does not count, so that
// a card can be answered on one side in the middle of a sentence on the other.
func (p *place) used(object fyne.CanvasObject) {
	_, takesFocus := object.(fyne.Focusable)
	inPane := p.inPane
	switch object.(type) {
	case *terminal.View:
		inPane = true
	case *ui.Entry, *text.Scroller: // Ctrl+C is to copy what is selected in a conversation, not to interrupt the terminal
		inPane = false
	case fyne.Focusable:
		return
	}
	if p.active() && inPane == p.inPane {
		return
	}
	p.window.sides.active, p.inPane = p, inPane
	if p.window.update(); !takesFocus {
		p.window.focus()
	}
}

func (p *place) typed() {
	p.keys++
	p.app.windows.noteTyping()
	p.app.windows.noteFocus(p.window) // if it got the focus while it was empty, no control heard of that
}

func (p *place) paneChanged(byUser bool) {
	if byUser {
		p.inPane = p.pane.IsOpen()
		p.window.sides.activate(p)
	}
	p.app.windows.update() // all panes have one layout
	p.dock.Unsettle()
}

// followCommand opens the pane when the user's command has raised a screen that has no card. The pane takes
// the keyboard only from the composer that sent the command, and only if the user has not typed on.
func (p *place) followCommand(session api.Session) {
	for _, request := range session.Requests {
		if keys, ours := p.commands[request.RaisedBy]; ours && len(request.Options) == 0 {
			delete(p.commands, request.RaisedBy)
			p.screen.Do(func() { p.offerPane(session.ID, keys) }) // not from within an update
		}
	}
}

func (p *place) offerPane(session string, keysThen int) {
	switch {
	case !p.onScreen() || p.session != session:
	case p.inPane && p.pane.IsOpen(): // another tab would get what is typed for this one
	case p.active() && p.keys == keysThen && p.front().composer.Focused():
		p.pane.Open(pane.Claude)
	default:
		p.pane.Offer()
	}
}
