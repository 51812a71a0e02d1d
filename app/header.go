package app

import (
	"slices"
	"strconv"

	"fyne.io/fyne/v2"

	"kaiwu/app/pane"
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
	place                           *place
	screen                          *ui.Screen
	session                         api.Session
	online                          bool
	branch                          string
	changes, agents, terminal, more *ui.Button
	close                           *ui.Button // of one side of two
	// others stands in for the list while that is out of sight, and counts the sessions not on show that are waiting.
	others  *ui.Button
	waiting int
}

func newHeader(p *place) *header {
	w, screen := p.window, p.screen
	h := &header{app: p.app, place: p, screen: screen}
	find := ui.NewIconButton(icons.Search, screen.Say("find"), p.find).On(findKeys)
	h.agents = ui.NewButton(ui.Plain, "", func() { p.togglePanel(agentsPanel) }).With(icons.Agents).On(agentsKeys)
	h.changes = ui.NewButton(ui.Plain, screen.Say("changes"), func() { p.togglePanel(changesPanel) }).With(icons.Branch).On(changesKeys)
	h.terminal = ui.NewButton(ui.Plain, screen.Say("terminal"), p.pane.Toggle).With(icons.Terminal).On(pane.ToggleKeys)
	h.more = ui.NewIconButton(icons.More, screen.Say("more"), func() { screen.ShowMenu(h.more, h.menu(h.session)...) })
	h.close = ui.NewIconButton(icons.Close, screen.Say("close_side"), func() { w.sides.close(p) })
	h.others = ui.NewButton(ui.Lit, "", func() { goToNeeding(w) }).With(icons.Alert).On(nextNeedingKeys)
	title, back := text.NewFigure(h.drawTitle), text.NewFigure(h.drawBack)
	row := ui.Row(title, title, h.others, find, h.changes, h.agents, h.terminal, h.more, h.close)
	h.Container = ui.Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
		const roomy, narrow = 720, 600
		tight := size.Width < narrow
		ui.ShowIf(h.waiting > 0 && !w.sidebar.Visible(), h.others)
		ui.ShowIf(!tight, find)
		h.changes.IconOnly = size.Width < roomy
		h.agents.IconOnly, h.terminal.IconOnly, h.others.IconOnly = tight, tight, tight
		left, right := theme.Margin, theme.Wide
		if tight {
			left, right = theme.Wide, theme.Gap
		}
		place(back, text.Rect{W: size.Width, H: size.Height})
		place(row, text.Rect{X: left, W: size.Width - left - right, H: size.Height})
		return headerHeight
	}, back, row)
	return h
}

// drawBack marks, of two sides, the one that has the keyboard.
func (h *header) drawBack(sheet *text.Sheet, size fyne.Size) {
	edge := text.Box{Rect: text.Rect{Y: size.Height - 1, W: size.Width, H: 1}, Fill: theme.Border}
	if h.place.window.sides.split() && h.place.active() {
		sheet.Box(text.Box{Rect: text.Rect{W: size.Width, H: size.Height}, Fill: theme.AccentWash})
		edge.Y, edge.H, edge.Fill = size.Height-2, 2, theme.Accent
	}
	sheet.Box(edge)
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
	sides := h.place.window.sides
	counts := online && h.place == sides.places[len(sides.places)-1] // one side is enough
	h.waiting = 0
	for _, other := range h.app.engine.Sessions {
		if counts && needsYou(other) && sides.placeOf(other.ID) == nil {
			h.waiting++
		}
	}
	h.others.Label = h.screen.SayWith("others_need_you", api.Args{Count: h.waiting})
	ui.ShowIf(sides.split(), h.close)

	h.agents.Label = h.screen.Say("agents")
	if active := len(slices.DeleteFunc(slices.Clone(session.Agents), func(a api.Agent) bool { return !a.State.Active() })); active > 0 {
		h.agents.Label += " " + strconv.Itoa(active)
	}
	light(h.changes, h.place.panel == changesPanel)
	light(h.agents, h.place.panel == agentsPanel)
	light(h.terminal, h.place.pane.IsOpen())
}

func light(button *ui.Button, chosen bool) {
	if button.Emphasis = ui.Plain; chosen {
		button.Emphasis = ui.Chosen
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
	name := text.Title
	if !h.place.active() {
		name = name.In(theme.Muted)
	}
	write(name.Of(h.session.Name), max(size.Width*0.6, min(size.Width-theme.Margin, 120)))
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
