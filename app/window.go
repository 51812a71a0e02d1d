package app

import (
	"cmp"
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"kaiwu/app/cards"
	"kaiwu/app/composer"
	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/transcript"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

const (
	sidebarWidth float32 = 232
	headerHeight float32 = 56
	// leastConversation is what a tall card leaves of the conversation.
	leastConversation float32 = 48
)

var smallestWindow = fyne.NewSize(760, 500)

// window is the content of the main window, in one language.
type window struct {
	app    *App
	screen *ui.Screen

	sidebar      *sidebar
	header       *header
	conversation *transcript.View
	blank        *fyne.Container // over a conversation with nothing in it
	dock         *cards.Dock
	cards        *ui.Overflow
	problems     *fyne.Container
	composer     *composer.Composer
	pane         *fyne.Container // all of the above that belongs to a session
	welcome      *fyne.Container // in its place when there is none

	problem  error
	shown    string // the session in the pane
	followed string // the session whose conversation is being streamed
	loaded   bool   // its first part has arrived
	unfollow context.CancelFunc
}

func newWindow(a *App) *window {
	screen := ui.NewScreen(a.frame.Canvas(), a.words, a.config.Do)
	w := &window{app: a, screen: screen, unfollow: func() {}}
	w.sidebar = newSidebar(screen, func(session string) { w.choose(session) }, a.AskNewSession)
	w.header = newHeader(a, screen)
	w.conversation = transcript.New(screen)
	w.dock = cards.NewDock(screen, a)
	w.cards = ui.NewOverflow(w.dock.Container)
	w.composer = composer.New(screen, a, a.memory)
	w.blank, w.welcome, w.problems = container.NewStack(), container.NewStack(), ui.Column(theme.Gap)
	w.pane = ui.Arrange(w.arrangePane, w.header.Container, w.conversation.Container, w.blank, w.cards.Container, w.composer.Container)

	content := ui.Arrange(w.arrange, w.sidebar.Container, w.problems, w.pane, w.welcome)
	floor := container.NewGridWrap(smallestWindow, ui.Column(0))
	a.frame.SetContent(container.NewStack(floor, content))
	screen.Canvas.SetOnTypedRune(func(r rune) { // a click on the conversation or a button leaves nothing focused
		if w.focusComposer(); screen.Canvas.Focused() != nil {
			screen.Canvas.Focused().TypedRune(r)
		}
	})
	return w
}

func (w *window) arrange(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
	place(w.sidebar.Container, text.Rect{W: sidebarWidth, H: size.Height})
	main := text.Rect{X: sidebarWidth, W: size.Width - sidebarWidth, H: size.Height}
	left, width := theme.Column(main.W)
	// Problems go at the bottom: they are about what the user has just done there.
	height := ui.HeightFor(w.problems, width)
	if height > 0 {
		main.H -= height + theme.Gap
	}
	place(w.problems, text.Rect{X: main.X + left, Y: size.Height - height - theme.Wide, W: width, H: height})
	place(w.pane, main)
	place(w.welcome, main)
	return size.Height
}

func (w *window) arrangePane(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
	left, width := theme.Column(size.Width)
	bottom := size.Height - theme.Wide
	stack := func(object fyne.CanvasObject, most float32) {
		height := max(min(ui.HeightFor(object, width), most), 0)
		if place(object, text.Rect{X: left, Y: bottom - height, W: width, H: height}); height > 0 {
			bottom -= height + theme.Gap
		}
	}
	stack(w.composer.Container, size.Height)
	stack(w.cards.Container, bottom-headerHeight-leastConversation)

	rest := text.Rect{Y: headerHeight, W: size.Width, H: bottom - headerHeight}
	place(w.header.Container, text.Rect{W: size.Width, H: headerHeight})
	place(w.conversation.Container, rest)
	place(w.blank, rest)
	return size.Height
}

func (w *window) appeared() {
	w.update()
	w.dock.Unsettle()
	w.focusComposer()
}

func (w *window) focusComposer() {
	if w.pane.Visible() && w.screen.Canvas.Overlays().Top() == nil {
		w.composer.Focus()
	}
}

func (w *window) choose(session string) {
	w.app.memory.setSelected(session)
	w.appeared()
}

// selected returns the session that the user chose or, if it is gone, the newest.
func (w *window) selected() (api.Session, bool) {
	session, ok := w.app.session(w.app.memory.selected())
	if count := len(w.app.sessions); !ok && count > 0 {
		session, ok = w.app.sessions[count-1], true
		w.app.memory.setSelected(session.ID)
	}
	return session, ok
}

// update makes the window show what the app knows.
func (w *window) update() {
	session, ok := w.selected()
	online := w.app.offline == nil
	if session.ID != w.shown {
		if w.shown == "" {
			defer w.focusComposer()
		}
		w.shown, w.loaded = session.ID, false
		w.conversation.Clear()
		w.cards.ScrollToTop()
	}
	if online {
		w.follow(session.ID)
	} else {
		w.follow("")
	}

	w.sidebar.show(w.app.sessions, session.ID, online)
	ui.ShowIf(ok, w.pane)
	ui.ShowIf(!ok, w.welcome)
	ui.ShowIf(online, w.dock.Container) // a request may have been answered in the terminal since
	if ok {
		w.showSession(session, online)
	} else {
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
	w.header.show(session, online)
	w.dock.ShowSession(session)
	w.composer.DefaultDelivery = cmp.Or(api.Delivery(w.app.settings["busy_send"]), api.Steer)
	w.composer.ShowSession(session)

	activity := ""
	if online && session.State == api.Busy {
		activity = w.screen.Say("working")
	}
	w.conversation.SetActivity(activity)

	w.blank.Objects = nil
	if !online || !w.loaded || !w.conversation.Empty() {
		return
	}
	switch session.State {
	case api.Starting:
		w.blank.Add(ui.Empty(icons.Clock, w.screen.Say("starting_title"), ui.ShortPath(session.Dir)))
	case api.Idle:
		w.blank.Add(ui.Empty(icons.Chat, w.screen.Say("ready_title"), w.screen.Say("ready_advice")))
	}
}

func (w *window) welcomeView() fyne.CanvasObject {
	if w.app.offline != nil {
		return ui.Empty(icons.LogoOffline, w.screen.Say("offline_title"), w.screen.Say("offline_advice"))
	}
	start := ui.NewButton(ui.Primary, w.screen.Say("new_session"), w.app.AskNewSession).With(icons.Plus)
	return ui.Empty(icons.Logo, w.screen.Say("welcome_title"), w.screen.Say("welcome_advice"), start)
}

func (w *window) listProblems() {
	w.problems.Objects = nil
	if offline := w.app.offline; api.EngineGone.Is(offline) || api.EngineNotRunning.Is(offline) {
		w.problems.Add(cards.Problem(w.screen.Say("reconnecting")))
	} else if offline != nil {
		w.problems.Add(cards.Problem(w.screen.Words.Error(offline)))
	}
	if w.problem != nil {
		dismiss := ui.NewIconButton(icons.Close, w.screen.Say("dismiss"), func() { w.showProblem(nil) }).Compact()
		w.problems.Add(cards.Problem(w.screen.Words.Error(w.problem), dismiss))
	}
}

func (w *window) showProblem(problem error) {
	w.problem = problem
	w.listProblems()
	w.dock.Unsettle()
	w.screen.Relayout()
}

// sent shows the place where a message that was just sent will appear.
func (w *window) sent() {
	if w.problem != nil {
		w.showProblem(nil)
	}
	w.conversation.ShowLatest()
}

// follow streams one session's conversation into the view, or none for "".
func (w *window) follow(session string) {
	if session == w.followed {
		return
	}
	w.unfollow()
	if w.followed = session; session == "" {
		return
	}
	var ctx context.Context
	ctx, w.unfollow = context.WithCancel(w.app.ctx)
	go func() {
		err := api.WatchLog.Each(ctx, w.app.config.Client, api.Ref{Session: session}, func(change api.LogChange) bool {
			w.app.do(ctx, func() { w.applyLog(change) })
			return true
		})
		w.app.do(ctx, func() {
			if !api.EngineGone.Is(err) && !api.UnknownSession.Is(err) { // the stream of sessions tells of those
				w.showProblem(err)
			}
		})
	}()
}

func (w *window) applyLog(change api.LogChange) {
	wasEmpty := w.conversation.Empty()
	w.conversation.Apply(change)
	if !w.loaded || wasEmpty != w.conversation.Empty() {
		w.loaded = true
		w.update()
	}
}
