package ui

import (
	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/engine/api"
)

var stateColors = map[api.State]theme.Color{
	api.Waiting: theme.Warning, api.Busy: theme.Accent, api.Starting: theme.Accent, api.Failed: theme.Danger, api.Stopped: theme.Faint,
}

// StateDot is filled in the state's colour, and a ring for an idle session.
func StateDot(sheet *text.Sheet, left, middle float32, state api.State) {
	dot := sheet.Box(text.Box{Rect: text.Rect{X: left, Y: middle - 4, W: 8, H: 8}, Fill: stateColors[state], Radius: 4})
	if state == api.Idle {
		dot.Stroke = theme.Muted
	}
}

// GroupTitle heads some rows of a list.
func GroupTitle(title string) fyne.CanvasObject {
	return text.NewFigure(func(sheet *text.Sheet, size fyne.Size) {
		sheet.Height = 30
		sheet.Line(text.Rect{X: theme.Gap, Y: theme.Gap, W: size.Width, H: sheet.Height - theme.Gap}, text.Left, text.Caption.Of(title))
	})
}

// Rule returns a line across a column.
func Rule() fyne.CanvasObject {
	return text.NewFigure(func(sheet *text.Sheet, size fyne.Size) {
		sheet.Height = 1
		sheet.Box(text.Box{Rect: text.Rect{W: size.Width, H: 1}, Fill: theme.Border})
	})
}
