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
	// leastConversation is what a tall card leaves of the conversation.
	leastConversation float32 = 48
	// leastPane is the width below which the side panel takes the session list's room.
	leastPane float32 = 520
)

var smallestWindow = fyne.NewSize(760, 500)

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

func (w *window) sideRoom() float32 {
	if w.pane.Visible() && (w.side.Visible() || w.review.Panel.Visible()) {
		return sideWidth
	}
	return 0
}

func (w *window) arrange(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
	main := text.Rect{W: size.Width, H: size.Height}
	beside := w.sideRoom()
	if w.history.Visible() {
		beside = sideWidth // its list
	}
	if size.Width-sidebarWidth-beside >= leastPane {
		main.X, main.W = sidebarWidth, size.Width-sidebarWidth
	}
	ui.ShowIf(main.X > 0, w.sidebar.Container)
	place(w.sidebar.Container, text.Rect{W: sidebarWidth, H: size.Height})
	// Problems go at the bottom: they are about what the user has just done there.
	left, width := theme.Column(main.W - w.sideRoom())
	height := ui.HeightFor(w.problems, width)
	place(w.problems, text.Rect{X: main.X + left, Y: size.Height - height - theme.Wide, W: width, H: height})
	place(w.pane, main)
	place(w.welcome, main)
	place(w.history.Container, main)
	return size.Height
}

func (w *window) arrangePane(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
	place(w.header.Container, text.Rect{W: size.Width, H: headerHeight})
	size.Width -= w.sideRoom()
	side := text.Rect{X: size.Width, Y: headerHeight, W: sideWidth, H: size.Height - headerHeight}
	place(w.side, side)
	place(w.review.Panel.Container, side)
	top, bottom := headerHeight, size.Height-theme.Wide
	if w.banner.Visible() {
		height := ui.HeightFor(w.banner.Container, size.Width)
		place(w.banner.Container, text.Rect{Y: top, W: size.Width, H: height})
		top += height
	}
	left, width := theme.Column(size.Width)
	if height := ui.HeightFor(w.problems, width); height > 0 {
		bottom -= height + theme.Gap
	}
	stack := func(object fyne.CanvasObject, most float32) {
		height := max(min(ui.HeightFor(object, width), most), 0)
		if place(object, text.Rect{X: left, Y: bottom - height, W: width, H: height}); height > 0 {
			bottom -= height + theme.Gap
		}
	}
	front := w.front()
	stack(front.composer.Container, size.Height)
	stack(w.cards.Container, bottom-top-leastConversation)

	rest := text.Rect{Y: top, W: size.Width, H: max(bottom-top, 0)}
	place(front.conversation.Container, rest)
	place(front.blank, rest)
	place(w.review.Diff.Container, rest)
	return size.Height
}
