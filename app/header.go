package app

import (
	"slices"
	"strconv"
	"strings"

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
	screen                          *ui.Screen
	session                         api.Session
	online                          bool
	branch                          string
	changes, agents, terminal, more *ui.Button
}

func newHeader(w *window) *header {
	a, screen := w.app, w.screen
	h := &header{app: a, screen: screen}
	find := ui.NewIconButton(icons.Search, screen.Say("find"), w.find)
	h.agents = ui.NewButton(ui.Plain, "", func() { w.showSide(!a.memory.sideOpen()) }).With(icons.Agents)
	h.changes = ui.NewButton(ui.Plain, screen.Say("changes"), func() { w.showChanges(!a.memory.changesOpen()) }).With(icons.Branch)
	h.terminal = ui.NewButton(ui.Plain, screen.Say("terminal"), func() { a.OpenTerminal(h.session.ID) }).With(icons.Terminal)
	h.more = ui.NewIconButton(icons.More, screen.Say("more"), func() { screen.ShowMenu(h.more, h.menu(h.session)...) })
	title, edge := text.NewFigure(h.drawTitle), ui.Fill(&text.Box{Fill: theme.Border})
	row := ui.Row(title, title, find, h.changes, h.agents, h.terminal, h.more)
	h.Container = ui.Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
		const roomy = 720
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
	fetch(h.app, api.Branch, api.Ref{Session: session}, func(branch string, _ error) { // without git there is none to show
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
		write(text.Quiet.Of(stateOf(h.screen, h.session)), size.Width)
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

func (h *header) menu(session api.Session) []*fyne.MenuItem {
	a, screen := h.app, h.screen
	power, again, method := fyne.NewMenuItem(screen.Say("resume"), func() { a.Resume(session.ID) }), screen.Say("resume_under"), api.Resume
	if session.State.Live() {
		power, again, method = fyne.NewMenuItem(screen.Say("stop"), func() { a.Stop(session.ID) }), screen.Say("restart_under"), api.Restart
	}
	items := []*fyne.MenuItem{power, fyne.NewMenuItem(again, func() { h.askRuntime(session, method) }), fyne.NewMenuItem(screen.Say("rename"), func() { h.askName(session) })}
	if hasTerminal(session) {
		items = slices.Insert(items, 0, fyne.NewMenuItem(screen.Say("peek"), func() { a.Peek(session.ID) }), fyne.NewMenuItemSeparator())
	}
	return append(items, fyne.NewMenuItemSeparator(), fyne.NewMenuItem(screen.Say("remove"), func() { h.askRemove(session) }))
}

// askRuntime starts a session again, with its conversation, under the runtime that the user picks.
func (h *header) askRuntime(session api.Session, method api.Method[api.ResumeSession, api.Session]) {
	screen, chosen, confirm := h.screen, api.Terminal, h.screen.Say("resume")
	if session.Runtime == api.Terminal {
		chosen = api.SDK
	}
	content := []fyne.CanvasObject{ui.Segments(screen, []api.Runtime{api.Terminal, api.SDK, api.Legacy}, &chosen, "runtime", nil)}
	if session.State.Live() {
		content, confirm = append(content, ui.Paragraph(text.Quiet.Of(screen.Say("restart_means")))), screen.Say("restart")
	}
	screen.Ask(ui.Question{
		Title: screen.Say("runtime_title"), Content: content, Confirm: confirm,
		Do: func(done func(error)) {
			done(nil)
			h.app.startAgain(method, session.ID, chosen)
		},
	})
}

func (h *header) askName(session api.Session) {
	field := ui.NewEntry(h.screen, "")
	h.screen.Ask(ui.Question{
		Title: h.screen.Say("rename_title"), Content: []fyne.CanvasObject{field}, Field: field, Confirm: h.screen.Say("save"),
		Do: func(done func(error)) {
			call(h.app, api.Rename, api.RenameSession{Ref: api.Ref{Session: session.ID}, Name: strings.TrimSpace(field.Value())}, done)
		},
	})
	field.SetValue(session.Name)
	field.TypedShortcut(&fyne.ShortcutSelectAll{})
}

func (h *header) askRemove(session api.Session) {
	content := []fyne.CanvasObject{ui.Paragraph(text.Body.Of(h.screen.Say("remove_means")))}
	if session.Worktree != nil {
		content[0] = ui.Paragraph(text.Body.Of(h.screen.SayWith("remove_worktree_means", api.Args{Name: session.Worktree.Branch})))
	}
	if pending := len(session.Pending); pending > 0 {
		content = append(content, ui.Paragraph(text.Body.In(theme.Danger).Of(h.screen.SayWith("remove_loses", api.Args{Count: pending}))))
	}
	h.screen.Ask(ui.Question{
		Title: h.screen.SayWith("remove_title", api.Args{Name: session.Name}), Content: content,
		Confirm: h.screen.Say("remove_confirm"), Destructive: true,
		Do: func(done func(error)) { h.remove(session, done) },
	})
}
