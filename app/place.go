package app

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"kaiwu/app/agents"
	"kaiwu/app/cards"
	"kaiwu/app/changes"
	"kaiwu/app/pane"
	"kaiwu/app/text"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

// panel is what a place shows at its right. The agents and the changes take turns there.
type panel uint8

const (
	noPanel panel = iota
	agentsPanel
	changesPanel
)

// placing is the state of a place, which outlasts its widgets when the language changes or the session moves.
type placing struct {
	session string
	// seen says that the session has been on show here since the window opened.
	seen  bool
	agent api.Agent // the one in the focused view, as it was last heard of
	panel panel
	// inPane says that the keyboard is in the terminal pane whenever this place has it.
	inPane bool
	// keys counts what the user has typed here. commands has that count for each command that they have sent, by its message's id.
	keys     int
	commands map[string]int
}

// place shows one session: its header, conversation, cards, composer, panels and terminal pane.
type place struct {
	*fyne.Container
	placing
	app    *App
	window *window
	screen *ui.Screen
	runs   runs

	header  *header
	main    *view
	focused *view // of one agent; it lies over main, which stays open
	banner  *agents.Banner
	dock    *cards.Dock
	cards   *ui.Overflow
	agents  *agents.Panel
	side    *fyne.Container // holds agents
	review  *changes.Review // its panel takes the place of side, and its diff that of the conversation
	panels  *fyne.Container // side and that panel
	pane    *pane.Pane
	filled  *fyne.Container // all of the above
	empty   *fyne.Container // instead, while there is no session
}

func newPlace(w *window, placing placing) *place {
	a, screen := w.app, w.screen
	p := &place{placing: placing, app: a, window: w, screen: screen, empty: container.NewStack()}
	p.runs = runs{a.engine, p, passedOn{a.memory}}
	p.review = changes.New(screen, workspace{a.engine, passedOn{a.memory}})
	p.review.OnChanged = p.changed
	p.main, p.focused = newView(p), newView(p)
	p.main.conversation.OnRewind = p.askRewind
	p.dock = cards.NewDock(screen, cardActions{a.Conversations, a.Lifecycle, a.Terminals, p})
	p.dock.OnComment = p.review.Jump
	p.cards = ui.NewOverflow(p.dock.Container)
	p.agents = agents.NewPanel(screen, p.runs)
	p.banner = p.agents.NewBanner(func() { p.openAgent(api.Agent{}) })
	p.side = sidePanel(p.agents.Container)
	p.panels = container.NewStack(p.side, p.review.Panel.Container)
	talk := ui.Arrange(p.arrangeConversation, slices.Concat(
		[]fyne.CanvasObject{p.banner.Container, p.cards.Container}, p.main.parts(), p.focused.parts(),
		[]fyne.CanvasObject{p.review.Diff.Container, p.panels})...)
	p.pane = pane.New(screen, paneActions{a.Terminals}, a.memory, talk)
	p.pane.OnChanged, p.pane.OnInput, p.pane.OnUncover = p.paneChanged, p.typed, p.toComposer
	p.header = newHeader(p)
	p.filled = ui.Arrange(p.arrange, p.header.Container, p.pane.Container)
	p.Container = container.NewStack(text.NewArea(p.used), p.filled, p.empty)
	return p
}

// current returns the session, unless it is gone or has moved away.
func (p *place) current() (api.Session, bool) {
	if p.vacated() {
		return api.Session{}, false
	}
	return p.app.engine.Session(p.session)
}

func (p *place) vacated() bool { return !p.window.own && p.app.windows.ownWindow(p.session) != nil }

func (p *place) active() bool { return p.window.sides.active == p }

// onScreen is false once the place or its window has been closed, or built anew. An answer can come after that.
func (p *place) onScreen() bool { return p.window.open && slices.Contains(p.window.sides.places, p) }

// front returns the view that the user sees.
func (p *place) front() *view {
	if p.agent.ID != "" {
		return p.focused
	}
	return p.main
}

// turnTo gives the place to another session.
func (p *place) turnTo(session string) {
	p.placing = placing{session: session, panel: p.panel}
	p.cards.ScrollToTop()
}

// rest ends the streams and detaches the terminal.
func (p *place) rest() {
	p.main.close()
	p.focused.close()
	p.pane.ShowSession(api.Session{}, false, false)
}

// changed brings the window up to date after something in the place has moved.
func (p *place) changed() {
	if p.onScreen() {
		p.window.update()
		p.dock.Unsettle()
	}
}

func (p *place) update(inSight bool) {
	session, ok := p.current()
	ui.ShowIf(ok, p.filled)
	ui.ShowIf(!ok, p.empty)
	if !ok {
		p.rest()
		p.review.ShowSession(api.Session{})
		p.empty.Objects = []fyne.CanvasObject{p.emptyView()}
		return
	}
	if !p.seen && p.app.memory.Pane(session.ID).Open && p.app.memory.PaneLayout().Side == pane.Filling {
		p.inPane = true
	}
	p.seen = true
	online := p.app.engine.online()
	if inSight {
		p.pane.ShowSession(session, online, p.inPane)
		p.followCommand(session)
	} else {
		p.pane.ShowSession(api.Session{}, online, false)
	}
	// An agent that is no longer listed keeps its view, so that typing there does not go on in the lead's composer.
	if at := slices.IndexFunc(session.Agents, func(a api.Agent) bool { return a.ID == p.agent.ID }); at >= 0 {
		p.agent = session.Agents[at]
	} else if p.agent.State.Active() {
		p.agent.State = api.AgentStopped
	}
	ui.ShowIf(p.panel == changesPanel, p.review.Panel.Container)
	ui.ShowIf(p.panel == agentsPanel, p.side)
	p.review.ShowSession(session)
	p.main.setVisible(p.agent.ID == "")
	p.focused.setVisible(p.agent.ID != "")
	ui.ShowIf(p.agent.ID != "", p.banner.Container)
	ui.ShowIf(online, p.dock.Container) // a request may have been answered in the terminal since

	p.header.show(session, online)
	p.dock.ShowSession(session)
	p.agents.ShowSession(session, p.agent.ID)
	p.main.show(session, api.Agent{}, online)
	if p.agent.ID == "" {
		p.focused.close()
		return
	}
	p.banner.ShowAgent(session.ID, p.agent)
	p.focused.show(session, p.agent, online)
}

func (p *place) emptyView() fyne.CanvasObject {
	a, w, screen := p.app, p.window, p.screen
	var ways []fyne.CanvasObject
	if w.own {
		ways = append(ways, ui.NewButton(ui.Plain, screen.Say("close"), func() { a.windows.close(w) }))
	} else if w.sides.split() {
		ways = append(ways, ui.NewButton(ui.Plain, screen.Say("close_side"), func() { w.sides.close(p) }))
	}
	switch session, _ := a.engine.Session(p.session); {
	case p.vacated():
		back := ui.NewButton(ui.Plain, screen.Say("bring_back"), func() { a.windows.moveBack(session.ID) })
		return ui.Empty(icons.Window, screen.SayWith("moved_title", api.Args{Name: session.Name}), screen.Say("moved_advice"), append(ways, back)...)
	case a.engine.Offline != nil:
		return ui.Empty(icons.LogoOffline, screen.Say("offline_title"), screen.Say("offline_advice"))
	case p.seen:
		return ui.Empty(icons.Info, screen.Say("removed_title"), screen.Say("removed_advice"), ways...)
	}
	start := ui.NewButton(ui.Primary, screen.Say("new_session"), a.AskNewSession).With(icons.Plus)
	return ui.Empty(icons.Logo, screen.Say("welcome_title"), screen.Say("welcome_advice"), start)
}

// togglePanel shows a panel, or hides it if it is on show.
func (p *place) togglePanel(which panel) {
	if p.panel == which && !p.pane.Fills() {
		which = noPanel
	}
	p.showPanel(which)
}

func (p *place) showPanel(which panel) {
	if p.panel == changesPanel && which == noPanel {
		p.review.Diff.Close()
	}
	p.panel = which
	p.uncover()
	p.changed()
	p.review.Reread()
}

// openAgent shows the focused view of one of the session's agents. The zero Agent goes back to the lead.
func (p *place) openAgent(agent api.Agent) {
	p.agent = agent
	p.review.Diff.Close()
	p.toComposer()
	p.dock.Unsettle()
}

func (p *place) find() {
	p.uncover()
	p.review.Diff.Close()
	p.front().conversation.Find()
}
