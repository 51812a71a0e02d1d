package pane

import (
	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

const barHeight float32 = 34

// SideIcons has the picture of each side.
var SideIcons = map[Side]icons.Icon{Under: icons.Rows, Beside: icons.Columns, Filling: icons.Box}

// bar heads the pane. It is tinted while the terminal has the keyboard.
type bar struct {
	*fyne.Container
	pane                          *Pane
	look                          *text.Box
	claude, shell, needsYou, move *ui.Button
	app                           *ui.Button
}

func newBar(p *Pane, openApp func()) *bar {
	screen := p.screen
	b := &bar{pane: p, look: &text.Box{Fill: theme.Sunken}}
	b.claude = ui.NewButton(ui.Quiet, "Claude", func() { p.Open(Claude) }).Compact().On(TabKeys)
	b.shell = ui.NewButton(ui.Quiet, screen.Say("pane_shell"), func() { p.Open(Shell) }).Compact().On(TabKeys)
	b.needsYou = ui.NewButton(ui.Lit, screen.Say("group.needs_you"), func() { p.OnUncover() }).With(icons.Alert).Compact()
	b.app = ui.NewIconButton(icons.Window, screen.Say("open_terminal"), openApp).Compact()
	b.move = ui.NewIconButton(icons.Rows, screen.Say("pane_move"), func() {
		label := func(side Side) string { return screen.Say("pane_side." + string(side)) }
		screen.ShowMenu(b.move, ui.Choices(Sides, p.memory.PaneLayout().side(), label, p.MoveTo)...)
	}).Compact()
	closer := ui.NewIconButton(icons.Close, screen.Say("pane_close"), p.Close).Compact().On(ToggleKeys)
	gap, back := ui.Column(0), ui.Fill(b.look)
	row := ui.Row(gap, b.claude, b.shell, gap, b.needsYou, b.app, b.move, closer)
	b.Container = ui.Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
		place(back, text.Rect{W: size.Width, H: size.Height})
		place(row, text.Rect{X: theme.Gap, Y: (size.Height - ui.SmallButtonHeight) / 2, W: size.Width - 2*theme.Gap, H: ui.SmallButtonHeight})
		return barHeight
	}, back, row)
	return b
}

func (b *bar) show(tab Tab) {
	session := b.pane.session
	if b.claude.Emphasis, b.shell.Emphasis = ui.Plain, ui.Quiet; tab == Shell {
		b.claude.Emphasis, b.shell.Emphasis = ui.Quiet, ui.Plain
	}
	b.move.Icon = SideIcons[b.pane.memory.PaneLayout().side()]
	// A session that loses its terminal keeps the tab while it is on show: what is typed for Claude must not run in a shell.
	ui.ShowIf(b.pane.HasClaude() || tab == Claude, b.claude)
	ui.ShowIf(tab == Claude && session.Allows(api.OpenTerminalAction), b.app)
	ui.ShowIf(b.pane.Fills() && session.Attention.Level == api.NeedsYou, b.needsYou) // its card is out of sight
}

func (b *bar) setFocused(focused bool) {
	if *b.look = (text.Box{Fill: theme.Sunken}); focused {
		*b.look = text.Box{Fill: theme.AccentWash, Stroke: theme.Accent}
	}
	b.Objects[0].Refresh()
}
