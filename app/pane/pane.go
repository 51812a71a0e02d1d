// Package pane gives a session's live terminals their place in its view: beside, under or instead of the conversation.
package pane

import (
	"context"

	"fyne.io/fyne/v2"

	"kaiwu/app/terminal"
	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/engine/api"
)

// Tab is one of a session's terminals.
type Tab string

// The tabs.
const (
	Claude Tab = "claude"
	Shell  Tab = "shell"
)

// State is what is remembered of one session's pane.
type State struct {
	Open bool `json:"open"`
	Tab  Tab  `json:"tab"`
}

// Actions are what the pane can ask for.
type Actions interface {
	// AttachCommand returns the program that shows a tab. It is called off the UI thread.
	AttachCommand(ctx context.Context, session string, tab Tab) (api.AttachCommand, error)
	// OpenTerminal attaches the user's terminal app.
	OpenTerminal(session string)
}

// Memory keeps each session's State, and the one Layout of all panes.
type Memory interface {
	Pane(session string) State
	SetPane(session string, state State)
	PaneLayout() Layout
	SetPaneLayout(layout Layout)
}

// The keys that the pane's buttons name. The window binds them. They have Shift, because a terminal keeps Ctrl alone for its program.
var (
	ToggleKeys = ui.Keys{Key: fyne.KeyT, Shift: true}
	TabKeys    = ui.Keys{Key: fyne.KeyG, Shift: true}
)

// Pane holds a conversation and, while it is open, one of the session's terminals.
type Pane struct {
	*fyne.Container
	// OnChanged is told that the pane has opened, closed, moved or changed its tab. It calls ShowSession.
	// With byUser the keyboard follows: into the pane if it is open, and otherwise back to the composer.
	OnChanged func(byUser bool)
	// OnInput is told of each key that the terminal passes on.
	OnInput func()
	// OnUncover is asked for the conversation, which the pane hides.
	OnUncover func()

	screen     *ui.Screen
	memory     Memory
	session    api.Session
	split      *split
	bar        *bar
	view       *terminal.View
	attachment *attachment
}

// New returns a pane around a conversation. It is of no use before ShowSession.
func New(screen *ui.Screen, actions Actions, memory Memory, conversation fyne.CanvasObject) *Pane {
	p := &Pane{screen: screen, memory: memory, view: terminal.New(screen)}
	p.attachment = newAttachment(screen, actions, p.view, p.Focus)
	p.bar = newBar(p, func() { actions.OpenTerminal(p.session.ID) })
	p.view.OnInput = func() { p.OnInput() }
	p.view.OnFocus = func(focused bool) {
		if p.bar.setFocused(focused); focused {
			text.Use(p.view)
		}
	}
	body := ui.Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
		notice := ui.HeightFor(p.attachment.notice, size.Width-2*theme.Gap)
		place(p.bar.Container, text.Rect{W: size.Width, H: barHeight})
		place(p.view, text.Rect{X: theme.Tight, Y: barHeight + theme.Tight, W: size.Width - 2*theme.Tight, H: size.Height - barHeight - 2*theme.Tight})
		place(p.attachment.notice, text.Rect{X: theme.Gap, Y: size.Height - notice - theme.Gap, W: size.Width - 2*theme.Gap, H: notice})
		return size.Height
	}, p.bar.Container, p.view, p.attachment.notice)
	p.split = newSplit(memory, conversation, body, p.Close)
	p.Container = p.split.Container
	return p
}

// ShowSession takes a new state of the session, or another session. Only the tab on show stays attached,
// and none does for the zero Session. The pane fills the view only if it has the session's keyboard.
// The caller lays the window out again.
func (p *Pane) ShowSession(session api.Session, online, hasKeyboard bool) {
	p.session, p.split.sharing = session, !hasKeyboard
	state := p.state()
	if p.split.show(state.Open); state.Open {
		p.attachment.follow(session, state.Tab, online)
	} else {
		p.attachment.follow(api.Session{}, "", online)
	}
	p.bar.show(state.Tab)
}

func (p *Pane) state() State { return p.memory.Pane(p.session.ID) }

func (p *Pane) change(state State, byUser bool) {
	p.memory.SetPane(p.session.ID, state)
	p.OnChanged(byUser)
}

// IsOpen reports whether a terminal is on show.
func (p *Pane) IsOpen() bool { return p.state().Open }

// Fills reports whether the terminal hides the conversation.
func (p *Pane) Fills() bool { return p.IsOpen() && p.split.side() == Filling }

// HasClaude reports whether the session has a Claude tab.
func (p *Pane) HasClaude() bool { return p.session.Can.Attach || p.session.Runtime == api.Terminal }

// Toggle closes the pane, or opens it on the tab that it last showed. While Claude waits for an answer, that is Claude's.
func (p *Pane) Toggle() {
	switch state := p.state(); {
	case state.Open:
		p.Close()
	case !p.HasClaude(), state.Tab == Shell && len(p.session.Requests) == 0:
		p.Open(Shell)
	default:
		p.Open(Claude)
	}
}

// Open shows a tab, because the user asked for it.
func (p *Pane) Open(tab Tab) { p.change(State{Open: true, Tab: tab}, true) }

// Offer shows Claude's tab without taking the keyboard, and so without hiding the conversation.
func (p *Pane) Offer() { p.change(State{Open: true, Tab: Claude}, false) }

// Close gives the conversation the whole view.
func (p *Pane) Close() { p.change(State{Tab: p.state().Tab}, true) }

// SwitchTab shows the other terminal. It opens the pane if need be.
func (p *Pane) SwitchTab() {
	if p.state().Tab == Shell && p.HasClaude() {
		p.Open(Claude)
	} else {
		p.Open(Shell)
	}
}

// MoveTo puts this pane, and every other, on another side.
func (p *Pane) MoveTo(side Side) {
	layout := p.memory.PaneLayout()
	layout.Side = side
	p.memory.SetPaneLayout(layout)
	p.OnChanged(true)
}

// Ended reports whether the tab on show has lost its terminal.
func (p *Pane) Ended() bool { return p.attachment.ended }

// AttachAgain connects the tab on show afresh, and gives it the keyboard.
func (p *Pane) AttachAgain() { p.attachment.again() }

// Focus gives the terminal the keyboard.
func (p *Pane) Focus() { p.screen.Canvas.Focus(p.view) }
