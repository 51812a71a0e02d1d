package pane

import (
	"context"
	"runtime"

	"fyne.io/fyne/v2"

	"kaiwu/app/terminal"
	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/engine/api"
)

// attachment keeps the terminal attached to the tab on show, and says why when it is not.
// The terminal stays in place then and keeps the keyboard, so that the rest of a sentence goes nowhere else.
type attachment struct {
	notice *fyne.Container

	screen  *ui.Screen
	actions Actions
	view    *terminal.View
	focus   func()

	session api.Session // the zero Session while nothing is on show
	tab     Tab
	online  bool
	ended   bool
	failure error // why it ended; nil if the program or the user ended it
}

func newAttachment(screen *ui.Screen, actions Actions, view *terminal.View, focus func()) *attachment {
	a := &attachment{screen: screen, actions: actions, view: view, focus: focus, notice: ui.Column(0)}
	view.OnEnded = func(err error) {
		a.ended, a.failure = true, err
		a.explain()
		screen.Relayout()
	}
	return a
}

func (a *attachment) follow(session api.Session, tab Tab, online bool) {
	before, other, reconnected := a.session, session.ID != a.session.ID || tab != a.tab, online && !a.online
	a.session, a.tab, a.online = session, tab, online
	started := session.State.Live() && session.State != before.State && (!before.State.Live() || before.State == api.Starting)
	// A quick restart may show in nothing but the process.
	replaced := tab == Claude && session.PID != 0 && before.PID != 0 && session.PID != before.PID
	if other || replaced || a.ended && (started || reconnected) {
		a.attach()
	} else if a.ended && session.State != before.State {
		a.explain()
	}
}

func (a *attachment) attach() {
	a.view.Detach()
	a.view.Suspendable = a.tab == Claude && runtime.GOOS != "windows"
	a.ended, a.failure, a.notice.Objects = false, nil, nil
	if session, tab := a.session.ID, a.tab; session != "" {
		a.view.Attach(func(ctx context.Context) (api.AttachCommand, error) {
			return a.actions.AttachCommand(ctx, session, tab)
		})
	}
}

func (a *attachment) again() {
	a.attach()
	a.screen.Relayout()
	a.focus()
}

func (a *attachment) explain() {
	why := a.screen.Say("pane_detached")
	switch {
	case a.tab == Claude && !a.session.State.Live():
		why = a.screen.Say("pane_stopped")
	case a.failure != nil:
		why, _ = text.Head(a.screen.Explain(a.failure), 4, 600)
	case a.tab == Shell:
		why = a.screen.Say("pane_shell_ended")
	}
	words := ui.Paragraph(text.Style{Size: theme.Control}.Of(why))
	again := ui.NewButton(ui.Primary, a.screen.Say("attach_again"), a.again).Compact()
	look := &text.Box{Fill: theme.WarningWash, Stroke: theme.WarningBorder, Radius: theme.CardRadius}
	a.notice.Objects = []fyne.CanvasObject{ui.Panel(look, theme.Pad, theme.Gap, ui.Row(words, words, again))}
}
