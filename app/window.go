package app

import (
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"kaiwu/app/agents"
	"kaiwu/app/cards"
	"kaiwu/app/changes"
	"kaiwu/app/history"
	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

// window is the content of the main window, in one language.
type window struct {
	app    *App
	screen *ui.Screen
	runs   runs

	sidebar  *sidebar
	header   *header
	main     *view
	focused  *view // of one agent; it lies over main, which stays open
	banner   *agents.Banner
	dock     *cards.Dock
	cards    *ui.Overflow
	agents   *agents.Panel
	side     *fyne.Container // the panel on the right
	pane     *fyne.Container // all of the above that belongs to a session
	welcome  *fyne.Container // in its place when there is none
	problems *fyne.Container
	review   *changes.Review // its panel takes the place of side, and its diff that of the conversation
	history  *history.View   // in the place of pane or welcome

	problem error
	shown   string // the session in the pane
	// shownRemoved says that the pane is empty because its session was removed from elsewhere.
	shownRemoved bool
	// removing is a session that the user is removing in this window.
	removing string
	agent    api.Agent // the one in the focused view, as it was last heard of
}

func newWindow(a *App) *window {
	screen := ui.NewScreen(a.frame.Canvas(), a.words, a.config.Do)
	w := &window{app: a, screen: screen}
	w.runs = runs{a.engine, w, passedOn{a.memory}}
	w.review, w.history = changes.New(screen, workspace{a.engine, passedOn{a.memory}}), history.New(screen, archive{a.engine, a.Lifecycle}, func() { w.showHistory(false) })
	w.review.OnChanged = w.reviewChanged
	w.sidebar, w.header = newSidebar(w), newHeader(w)
	w.main, w.focused = newView(w), newView(w)
	w.main.conversation.OnRewind = w.askRewind
	w.dock = cards.NewDock(screen, cardActions{a.Conversations, a.Lifecycle, a.Terminals, w})
	w.dock.OnComment = w.review.Jump
	w.cards = ui.NewOverflow(w.dock.Container)
	w.agents = agents.NewPanel(screen, w.runs)
	w.banner = w.agents.NewBanner(func() { w.openAgent(api.Agent{}) })
	w.side = sidePanel(w.agents.Container)
	w.welcome, w.problems = container.NewStack(), ui.Column(theme.Gap)
	above := []fyne.CanvasObject{w.header.Container, w.banner.Container, w.cards.Container}
	w.pane = ui.Arrange(w.arrangePane, slices.Concat(above, w.main.parts(), w.focused.parts(), []fyne.CanvasObject{w.side, w.review.Panel.Container, w.review.Diff.Container})...)

	content := ui.Arrange(w.arrange, w.sidebar.Container, w.pane, w.welcome, w.history.Container, w.problems)
	floor := container.NewGridWrap(smallestWindow, ui.Column(0))
	a.frame.SetContent(container.NewStack(floor, content, text.NewTips()))
	a.frame.SetOnDropped(w.dropped)
	w.bindKeys()
	return w
}

// front returns the view that the user sees.
func (w *window) front() *view {
	if w.agent.ID != "" {
		return w.focused
	}
	return w.main
}

func (w *window) appeared() {
	defer w.app.tell() // a notification about the session now in front is withdrawn
	w.update()
	w.header.readBranch()
	w.review.Reread()
	w.dock.Unsettle()
	w.focusComposer()
}

// rest closes the views of a window that is hidden or replaced, and so ends their streams.
func (w *window) rest() {
	w.agent = api.Agent{}
	w.main.close()
	w.focused.close()
}

func (w *window) focusComposer() {
	switch {
	case w.screen.Canvas.Overlays().Top() != nil:
	case w.history.Visible():
		w.history.Focus()
	case w.pane.Visible() && w.front().composer.Visible():
		w.front().composer.Focus()
	}
}

func (w *window) choose(session string) {
	w.app.memory.setSelected(session)
	w.history.Close()
	w.agent = api.Agent{}
	w.appeared()
}

// selected returns the session that the user chose or, if it is gone, the newest.
// If it was removed from elsewhere while on show, none takes its place: the user may be typing,
// and the rest of the sentence must not go to another Claude.
func (w *window) selected() (api.Session, bool) {
	chosen, count := w.app.memory.selected(), len(w.app.engine.Sessions)
	session, ok := w.app.engine.Session(chosen)
	w.shownRemoved = !ok && count > 0 && (w.shownRemoved || (w.shown != "" && w.shown == chosen && chosen != w.removing))
	if !ok && count > 0 && !w.shownRemoved {
		session, ok = w.app.engine.Sessions[count-1], true
		w.app.memory.setSelected(session.ID)
	}
	return session, ok
}

// update makes the window show what the app knows.
func (w *window) update() {
	session, ok := w.selected()
	online := w.app.engine.online()
	if session.ID != w.shown {
		if w.shown == "" {
			defer w.focusComposer()
		} else if w.front().composer.Focused() && !ok {
			w.screen.Canvas.Unfocus()
		}
		w.shown, w.agent = session.ID, api.Agent{}
		w.cards.ScrollToTop()
	}
	inFront, browsing := session.ID, w.history.Visible()
	if browsing {
		inFront = ""
	}
	w.app.memory.setUnread(inFront, 0)

	w.sidebar.show(w.app.engine.Sessions, inFront, online)
	ui.ShowIf(ok && !browsing, w.pane)
	ui.ShowIf(!ok && !browsing, w.welcome)
	ui.ShowIf(online, w.dock.Container) // a request may have been answered in the terminal since
	if ok {
		w.showSession(session, online)
	} else {
		w.rest()
		w.review.ShowSession(api.Session{})
		w.welcome.Objects = []fyne.CanvasObject{w.welcomeView()}
	}
	w.listProblems()
	w.screen.Relayout()
	// Fyne leaves the focus on a card that is gone, and places it at the origin.
	focused, ok := w.screen.Canvas.Focused().(fyne.CanvasObject)
	if ok && w.app.config.Fyne.Driver().AbsolutePositionForObject(focused).X <= 0 {
		w.focusComposer()
	}
}

func (w *window) showSession(session api.Session, online bool) {
	// An agent that is no longer listed keeps its view, so that typing there does not go on in the lead's composer.
	if at := slices.IndexFunc(session.Agents, func(a api.Agent) bool { return a.ID == w.agent.ID }); at >= 0 {
		w.agent = session.Agents[at]
	} else if w.agent.State.Active() {
		w.agent.State = api.AgentStopped
	}
	ui.ShowIf(w.app.memory.changesOpen(), w.review.Panel.Container)
	w.review.ShowSession(session)
	w.main.setVisible(w.agent.ID == "")
	w.focused.setVisible(w.agent.ID != "")
	ui.ShowIf(w.agent.ID != "", w.banner.Container)
	ui.ShowIf(w.app.memory.sideOpen(), w.side)

	w.header.show(session, online)
	w.dock.ShowSession(session)
	w.agents.ShowSession(session, w.agent.ID)
	w.main.show(session, api.Agent{}, online)
	if w.agent.ID == "" {
		w.focused.close()
		return
	}
	w.banner.ShowAgent(session.ID, w.agent)
	w.focused.show(session, w.agent, online)
}

func (w *window) showSide(open bool) {
	w.app.memory.setSideOpen(open)
	w.update()
	w.dock.Unsettle()
}

func (w *window) welcomeView() fyne.CanvasObject {
	if w.app.engine.Offline != nil {
		return ui.Empty(icons.LogoOffline, w.screen.Say("offline_title"), w.screen.Say("offline_advice"))
	}
	if w.shownRemoved {
		return ui.Empty(icons.Info, w.screen.Say("removed_title"), w.screen.Say("removed_advice"))
	}
	start := ui.NewButton(ui.Primary, w.screen.Say("new_session"), w.app.AskNewSession).With(icons.Plus)
	return ui.Empty(icons.Logo, w.screen.Say("welcome_title"), w.screen.Say("welcome_advice"), start)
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
	w.problem = problem
	w.listProblems()
	w.dock.Unsettle()
	w.screen.Relayout()
}

func (w *window) dropped(_ fyne.Position, items []fyne.URI) {
	if !w.pane.Visible() {
		return
	}
	for _, item := range items {
		w.front().composer.Attach(filepath.FromSlash(item.Path()))
	}
	w.focusComposer()
}

func (w *window) showHistory(open bool) {
	if open {
		w.history.Open()
	} else {
		w.history.Close()
	}
	w.appeared()
}

// openAgent shows the focused view of one of the present session's agents. The zero Agent goes back to the lead.
func (w *window) openAgent(agent api.Agent) {
	w.agent = agent
	w.review.Diff.Close()
	w.appeared()
}

// onScreen is false once the window has been closed, or replaced for another language. An answer can come after that.
func (w *window) onScreen() bool { return w.app.wanted && w.app.window == w }
