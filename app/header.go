package app

import (
	"slices"
	"strconv"

	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

// header names the session on show, says what it has used, and holds what can be done to it.
type header struct {
	*fyne.Container
	app                             *App
	window                          *window
	screen                          *ui.Screen
	session                         api.Session
	online                          bool
	branch                          string
	changes, agents, terminal, more *ui.Button
	// others stands in for the list while that is out of sight, and counts the other sessions that are waiting.
	others  *ui.Button
	waiting int
}

func newHeader(w *window) *header {
	a, screen := w.app, w.screen
	h := &header{app: a, window: w, screen: screen}
	find := ui.NewIconButton(icons.Search, screen.Say("find"), w.find).On(findKeys)
	h.agents = ui.NewButton(ui.Plain, "", func() { w.showSide(!a.memory.sideOpen()) }).With(icons.Agents).On(agentsKeys)
	h.changes = ui.NewButton(ui.Plain, screen.Say("changes"), func() { w.showChanges(!a.memory.changesOpen()) }).With(icons.Branch).On(changesKeys)
	h.terminal = ui.NewButton(ui.Plain, screen.Say("terminal"), func() { a.Terminals.OpenTerminal(h.session.ID) }).With(icons.Terminal).On(terminalKeys)
	h.more = ui.NewIconButton(icons.More, screen.Say("more"), func() { screen.ShowMenu(h.more, h.menu(h.session)...) })
	h.others = ui.NewButton(ui.Lit, "", w.goToNeeding).With(icons.Alert).On(nextNeedingKeys)
	title, edge := text.NewFigure(h.drawTitle), ui.Fill(&text.Box{Fill: theme.Border})
	row := ui.Row(title, title, h.others, find, h.changes, h.agents, h.terminal, h.more)
	h.Container = ui.Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
		const roomy = 720
		ui.ShowIf(h.waiting > 0 && !w.sidebar.Visible(), h.others)
		h.changes.IconOnly = size.Width < roomy
		place(row, text.Rect{X: theme.Margin, W: size.Width - theme.Margin - theme.Wide, H: size.Height})
		place(edge, text.Rect{Y: size.Height - 1, W: size.Width, H: 1})
		return headerHeight
	}, row, edge)
	return h
}

func (h *header) show(session api.Session, online bool) {
	switched := session.ID != h.session.ID
	if switched {
		h.branch = ""
	}
	changed := switched || session.State != h.session.State || online != h.online // a turn may have switched branches
	if h.session, h.online = session, online; changed {
		h.readBranch()
	}
	h.waiting = 0
	for _, other := range h.app.engine.Sessions {
		if online && other.ID != session.ID && needsYou(other) {
			h.waiting++
		}
	}
	h.others.Label = h.screen.SayWith("others_need_you", api.Args{Count: h.waiting})
	h.terminal.Disabled = !hasTerminal(session)
	ui.ShowIf(session.Can.Attach || session.Runtime == api.Terminal, h.terminal)

	h.agents.Label, h.agents.Emphasis = h.screen.Say("agents"), ui.Plain
	if active := len(slices.DeleteFunc(slices.Clone(session.Agents), func(a api.Agent) bool { return !a.State.Active() })); active > 0 {
		h.agents.Label += " " + strconv.Itoa(active)
	}
	if h.changes.Emphasis = ui.Plain; h.app.memory.changesOpen() {
		h.changes.Emphasis = ui.Chosen
	}
	if h.app.memory.sideOpen() {
		h.agents.Emphasis = ui.Chosen
	}
}

func (h *header) readBranch() {
	if !h.online || h.session.ID == "" {
		return
	}
	session := h.session.ID
	fetch(h.app.engine, api.Branch, api.Ref{Session: session}, func(branch string, _ error) { // without git there is none to show
		if session == h.session.ID && branch != h.branch {
			h.branch = branch
			h.Refresh()
		}
	})
}

func (h *header) drawTitle(sheet *text.Sheet, size fyne.Size) {
	sheet.Height = headerHeight
	at := text.Rect{Y: 7, H: 24}
	write := func(span text.Span, most float32) {
		if at.W = min(text.Width(span), most, size.Width-at.X); at.W > 0 {
			sheet.Line(at, text.Left, span)
			at.X += at.W + theme.Pad
		}
	}
	write(text.Title.Of(h.session.Name), size.Width*0.6)
	if h.online {
		ui.StateDot(sheet, at.X, at.Y+at.H/2+1, dotOf(h.session))
		at.X, at.Y = at.X+theme.Pad+2, at.Y+1
		write(text.Quiet.Of(h.screen.Words.Standing(h.session)), size.Width)
	}

	// The folder and branch give way to the figures, down to a few characters each.
	const least float32 = 56
	at = text.Rect{Y: 30, H: 18}
	facts, room := usageFacts(h.screen, h.session.Usage), size.Width
	for i, fact := range facts {
		if room-text.Width(fact)-theme.Pad < 2*least+ui.IconIndent {
			facts = facts[:i]
			break
		}
		room -= text.Width(fact) + theme.Pad
	}
	folder, branch := text.Caption.In(theme.Faint).Of(ui.ShortPath(h.session.Dir)), text.Caption.Of(h.branch)
	if h.branch == "" {
		write(folder, room)
	} else {
		write(folder, max(room/2, room-text.Width(branch)-theme.IconSize)-theme.Pad-2)
		sheet.Picture(text.Rect{X: at.X, Y: at.Y + 3, W: 13, H: 13}, icons.Branch, theme.Muted)
		at.X += theme.IconSize
		write(branch, room-at.X)
	}
	for _, fact := range facts {
		write(fact, size.Width)
	}
}
