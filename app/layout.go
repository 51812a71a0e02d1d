package app

import (
	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
)

const (
	sidebarWidth float32 = 232
	sideWidth    float32 = 264
	headerHeight float32 = 56
	// leastConversation is what a tall card leaves of the conversation, once the cards have leastCards.
	leastConversation, leastCards float32 = 48, 160
	// The session list gives way when a session would be narrower than leastAlone, or each of two than leastSide.
	leastAlone, leastSide float32 = 520, 400
	// leastColumn is the narrowest conversation that a panel stands beside.
	leastColumn float32 = 360
)

var (
	usualWindow, smallestWindow       = fyne.NewSize(1040, 720), fyne.NewSize(760, 500)
	usualOwnWindow, smallestOwnWindow = fyne.NewSize(800, 720), fyne.NewSize(420, 500)
)

// sidePanel stacks sections, which scroll together.
func sidePanel(sections ...fyne.CanvasObject) *fyne.Container {
	back, edge := ui.Fill(&text.Box{Fill: theme.Sidebar}), ui.Fill(&text.Box{Fill: theme.Border})
	content := ui.NewOverflow(ui.Panel(&text.Box{}, theme.Gap, theme.Pad, ui.Column(theme.Margin, sections...))).Container
	return ui.Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
		place(back, text.Rect{W: size.Width, H: size.Height})
		place(edge, text.Rect{W: 1, H: size.Height})
		place(content, text.Rect{X: 1, W: size.Width - 1, H: size.Height})
		return size.Height
	}, back, edge, content)
}

func (w *window) arrange(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
	least := leastAlone
	switch {
	case w.history.Visible(), !w.sides.split() && w.sides.active.hasPanel():
		least += sideWidth
	case w.sides.split():
		least = 2 * leastSide
	}
	main := text.Rect{W: size.Width, H: size.Height}
	if !w.own && size.Width-sidebarWidth >= least {
		main.X, main.W = sidebarWidth, size.Width-sidebarWidth
	}
	ui.ShowIf(main.X > 0, w.sidebar.Container)
	place(w.sidebar.Container, text.Rect{W: sidebarWidth, H: size.Height})
	// Problems go at the bottom: they are about what the user has just done there.
	left, width := theme.Column(main.W)
	if height := ui.HeightFor(w.problems, width); height > 0 {
		main.H -= height + 2*theme.Gap
		place(w.problems, text.Rect{X: main.X + left, Y: main.H + theme.Gap, W: width, H: height})
	}
	place(w.sides.Container, main)
	place(w.history.Container, main)
	return size.Height
}

func (p *place) hasPanel() bool { return p.filled.Visible() && p.panel != noPanel }

func (p *place) arrange(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
	place(p.header.Container, text.Rect{W: size.Width, H: headerHeight})
	place(p.pane.Container, text.Rect{Y: headerHeight, W: size.Width, H: size.Height - headerHeight})
	return size.Height
}

func (p *place) arrangeConversation(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
	panelBeside := p.hasPanel() && size.Width-sideWidth >= leastColumn
	if panelBeside {
		size.Width -= sideWidth
	}
	top, bottom := float32(0), size.Height-theme.Wide
	if p.banner.Visible() {
		top = ui.HeightFor(p.banner.Container, size.Width)
		place(p.banner.Container, text.Rect{W: size.Width, H: top})
	}
	left, width := theme.Column(size.Width)
	stack := func(object fyne.CanvasObject, most float32) {
		height := max(min(ui.HeightFor(object, width), most), 0)
		if place(object, text.Rect{X: left, Y: bottom - height, W: width, H: height}); height > 0 {
			bottom -= height + theme.Gap
		}
	}
	front := p.front()
	stack(front.composer.Container, size.Height)
	room := bottom - top
	stack(p.cards.Container, max(room-leastConversation, min(room-theme.Gap, leastCards)))

	rest := text.Rect{Y: top, W: size.Width, H: max(bottom-top, 0)}
	place(front.conversation.Container, rest)
	place(front.blank, rest)
	place(p.review.Diff.Container, rest)
	// With no room beside the conversation, a panel takes its place, and gives way to a diff.
	panel := rest
	if panelBeside {
		panel = text.Rect{X: size.Width, W: sideWidth, H: size.Height}
	}
	ui.ShowIf(p.hasPanel() && (panelBeside || !p.review.Diff.Visible()), p.panels)
	place(p.panels, panel)
	return size.Height
}
