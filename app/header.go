package app

import (
	"strings"

	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

// header names the session on show and holds what can be done to it.
type header struct {
	*fyne.Container
	app            *App
	screen         *ui.Screen
	session        api.Session
	online         bool
	terminal, more *ui.Button
}

func newHeader(a *App, screen *ui.Screen) *header {
	h := &header{app: a, screen: screen}
	h.terminal = ui.NewButton(ui.Plain, screen.Say("terminal"), func() { a.OpenTerminal(h.session.ID) }).With(icons.Terminal)
	h.more = ui.NewIconButton(icons.More, screen.Say("more"), func() { screen.ShowMenu(h.more, h.menu(h.session)...) })
	title, edge := text.NewFigure(h.drawTitle), ui.Fill(&text.Box{Fill: theme.Border})
	row := ui.Row(title, title, h.terminal, h.more)
	h.Container = ui.Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
		place(row, text.Rect{X: theme.Margin, W: size.Width - 2*theme.Margin, H: size.Height})
		place(edge, text.Rect{Y: size.Height - 1, W: size.Width, H: 1})
		return headerHeight
	}, row, edge)
	return h
}

func (h *header) show(session api.Session, online bool) {
	h.session, h.online = session, online
	h.terminal.Disabled = !session.State.Live() || !session.Can.Attach
}

func (h *header) drawTitle(sheet *text.Sheet, size fyne.Size) {
	sheet.Height = headerHeight
	x := float32(0)
	write := func(span text.Span, most float32) {
		width := min(text.Width(span), most)
		sheet.Line(text.Rect{X: x, W: width, H: headerHeight}, text.Left, span)
		x += width + theme.Pad
	}
	write(text.Title.Of(h.session.Name), size.Width/2)
	if h.online {
		stateDot(sheet, x, headerHeight/2, h.session.State)
		x += theme.Pad + 2
		write(text.Quiet.Of(h.screen.Words.State(h.session.State)), size.Width-x)
	}
	write(text.Quiet.In(theme.Faint).Of(ui.ShortPath(h.session.Dir)), size.Width-x)
}

func (h *header) menu(session api.Session) []*fyne.MenuItem {
	power := fyne.NewMenuItem(h.screen.Say("resume"), func() { h.app.Resume(session.ID) })
	if session.State.Live() {
		power = fyne.NewMenuItem(h.screen.Say("stop"), func() { h.app.Stop(session.ID) })
	}
	return []*fyne.MenuItem{
		power,
		fyne.NewMenuItem(h.screen.Say("rename"), func() { h.askName(session) }),
		fyne.NewMenuItemSeparator(),
		fyne.NewMenuItem(h.screen.Say("remove"), func() { h.askRemove(session) }),
	}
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
	if pending := len(session.Pending); pending > 0 {
		content = append(content, ui.Paragraph(text.Body.In(theme.Danger).Of(h.screen.SayWith("remove_loses", api.Args{Count: pending}))))
	}
	h.screen.Ask(ui.Question{
		Title: h.screen.SayWith("remove_title", api.Args{Name: session.Name}), Content: content,
		Confirm: h.screen.Say("remove_confirm"), Destructive: true,
		Do: func(done func(error)) { call(h.app, api.Remove, api.Ref{Session: session.ID}, done) },
	})
}
