package app

import (
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"kaiwu/app/cards"
	"kaiwu/app/history"
	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

// window is the main window, or one that a session has to itself. That kind never shows the list or History.
type window struct {
	app   *App
	frame fyne.Window
	own   bool
	// open says that the window is on the screen, or will be once the language is known.
	open    bool
	problem error
	// focusing is true while the program, not the user, moves the focus.
	focusing bool

	// These are made when the window is first needed, and again for each language.
	screen   *ui.Screen
	sides    *sides
	sidebar  *sidebar
	history  *history.View // in the place of sides
	problems *fyne.Container
}

func newWindow(a *App, own bool) *window {
	w := &window{app: a, own: own, frame: a.config.Fyne.NewWindow("Kaiwu")}
	w.frame.SetPadded(false)
	w.frame.SetCloseIntercept(func() { a.windows.close(w) })
	return w
}

// prepare builds the main window as the user left it, unless that has been done.
func (w *window) prepare() {
	if w.screen == nil {
		w.build(w.app.memory.placings())
	}
}

func (w *window) build(placings []placing, active int) {
	a, first := w.app, w.screen == nil
	w.screen = ui.NewScreen(w.frame.Canvas(), a.words, a.config.Do)
	w.screen.OnDialogClosed = w.keepFocus
	w.history = history.New(w.screen, archive{a.engine, a.Lifecycle}, func() { w.showHistory(false) })
	w.sides, w.sidebar, w.problems = newSides(w, placings, active), newSidebar(w), ui.Column(theme.Gap)

	size, smallest := usualWindow, smallestWindow
	if w.own {
		size, smallest = usualOwnWindow, smallestOwnWindow
	}
	content := ui.Arrange(w.arrange, w.sidebar.Container, w.sides.Container, w.history.Container, w.problems)
	w.frame.SetContent(container.NewStack(text.NewArea(w.used), container.NewGridWrap(smallest, ui.Column(0)), content, text.NewTips()))
	w.frame.SetOnDropped(w.dropped)
	if bindKeys(w); first {
		w.frame.Resize(size)
		w.frame.CenterOnScreen()
	}
}

// translate builds the window again in the app's present language, with everything where it was.
func (w *window) translate() {
	if w.screen == nil {
		return
	}
	placings, active := w.sides.placings()
	browsing := w.history.Visible()
	w.rest()
	w.history.Close()
	if w.build(placings, active); browsing {
		w.history.Open()
	}
	w.appeared()
}

// raise opens the window and brings it to the front.
func (w *window) raise() {
	if w.open = true; !w.app.heard {
		return
	}
	if w.app.config.OnShowing != nil {
		w.app.config.OnShowing()
	}
	w.prepare()
	w.app.windows.used = w
	w.update()
	w.frame.Show()
	w.frame.RequestFocus()
	w.appeared()
}

// goTo shows a session that the user has chosen in this window.
func (w *window) goTo(session string) {
	if where := w.app.windows.turnTo(session); where != w {
		where.raise()
	} else {
		w.appeared()
	}
}

func (w *window) appeared() {
	if !w.open {
		return
	}
	w.update()
	w.reread()
	w.sides.unsettle()
	w.focus()
	w.app.tell() // a notification about a session that is now in front is withdrawn
}

// reread asks again for what the user may have changed in another program: files, comments and the branch.
func (w *window) reread() {
	for _, p := range w.sides.places {
		p.header.readBranch()
		p.review.Reread()
	}
}

// rest ends the streams and terminals of a window that is hidden or built anew.
func (w *window) rest() {
	if w.screen == nil {
		return
	}
	for _, p := range w.sides.places {
		p.rest()
		p.seen = false
	}
}

// onShow returns the sessions that can be seen in the window.
func (w *window) onShow() (sessions []string) {
	if !w.open || w.screen == nil || w.history.Visible() {
		return nil
	}
	for _, p := range w.sides.places {
		if session, ok := p.current(); ok {
			sessions = append(sessions, session.ID)
		}
	}
	return sessions
}

// update makes the window show what the app knows.
func (w *window) update() {
	if !w.open || w.screen == nil {
		return
	}
	a, active := w.app, w.sides.active
	if _, listed := a.engine.Session(active.session); w.own && !listed && active.session == a.windows.removing {
		a.windows.close(w)
		return
	}
	ui.ShowIf(!w.history.Visible(), w.sides.Container)
	if w.sides.update(); w == a.windows.used {
		for _, session := range w.onShow() {
			a.memory.setUnread(session, 0)
		}
	}
	if !w.own {
		w.sidebar.show(a.engine.Sessions, a.engine.online())
	} else if session, ok := active.current(); ok && w.frame.Title() != session.Name {
		w.frame.SetTitle(session.Name)
	}
	w.listProblems()
	w.screen.Relayout()
	w.keepFocus()
}

// focus gives the keyboard to History, or else to the active session, unless a dialog or menu has it.
func (w *window) focus() {
	w.focusing = true
	defer func() { w.focusing = false }()
	switch {
	case w.screen.Canvas.Overlays().Top() != nil:
	case w.history.Visible():
		w.history.Focus()
	default:
		w.sides.active.focus()
	}
	// Fyne draws a control as focused even in a window that is behind another. It gets FocusGained again with its window.
	if front, focused := w.app.windows.inFront, w.screen.Canvas.Focused(); front != nil && front != w && focused != nil {
		focused.FocusLost()
	}
}

// keepFocus calls focus unless the focus is somewhere that makes sense. Fyne leaves it on a control that is gone,
// and a dialog gives it back to a side that may no longer be the active one.
func (w *window) keepFocus() {
	focused, _ := w.screen.Canvas.Focused().(fyne.CanvasObject)
	_, takesText := focused.(textField)
	onOtherSide := takesText && w.sides.split() && text.Shows(w.sides.other().Container, focused)
	if w.open && (onOtherSide || !text.Shows(w.frame.Content(), focused)) {
		w.focus()
	}
}

// used hears of each control that gets the focus, also along with the window, and of each click on anything else.
func (w *window) used(object fyne.CanvasObject) {
	if w.focusing {
		return
	}
	w.app.windows.noteFocus(w)
	if _, takesFocus := object.(fyne.Focusable); !takesFocus {
		w.keepFocus()
	}
}

func (w *window) listProblems() {
	w.problems.Objects = nil
	if offline := w.app.engine.Offline; api.EngineGone.Is(offline) || api.EngineNotRunning.Is(offline) {
		w.problems.Add(cards.Problem(w.screen.Say("reconnecting")))
	} else if offline != nil {
		w.problems.Add(cards.Problem(w.screen.Explain(offline)))
	}
	if w.problem != nil {
		dismiss := ui.NewIconButton(icons.Close, w.screen.Say("dismiss"), func() { w.showProblem(nil) }).Compact()
		w.problems.Add(cards.Problem(w.screen.Explain(w.problem), dismiss))
	}
}

func (w *window) showProblem(problem error) {
	if w.problem = problem; w.screen != nil {
		w.sides.unsettle()
		w.update()
	}
}

// dropped attaches files to the message of the session that they were dropped on.
func (w *window) dropped(at fyne.Position, items []fyne.URI) {
	p := w.sides.placeAt(at.X - w.sides.Position().X)
	if _, ok := p.current(); !ok || w.history.Visible() {
		return
	}
	for _, item := range items {
		p.front().composer.Attach(filepath.FromSlash(item.Path()))
	}
	p.toComposer()
}

func (w *window) showHistory(open bool) {
	if open {
		w.history.Open()
	} else {
		w.history.Close()
	}
	w.appeared()
}
