package ui

import (
	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/assets/icons"
)

// SearchBox frames a Bare field as one to search with.
func SearchBox(field *Entry) fyne.CanvasObject {
	stroke := theme.Border
	frame := text.NewFigure(func(sheet *text.Sheet, size fyne.Size) {
		sheet.Box(text.Box{Rect: text.Rect{W: size.Width, H: size.Height}, Fill: theme.Raised, Stroke: stroke, Radius: theme.Radius})
		sheet.Icon(text.Rect{X: theme.Gap, W: theme.IconSize, H: size.Height}, icons.Search, theme.Faint)
	})
	field.OnFocus = func(focused bool) {
		if stroke = theme.Border; focused {
			stroke = theme.Accent
		}
		frame.Refresh()
	}
	return Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place Place) float32 {
		const inset = theme.IconSize + theme.Tight + 2
		height := field.MinSize().Height
		place(frame, text.Rect{W: size.Width, H: size.Height})
		place(field, text.Rect{X: inset, Y: (size.Height - height) / 2, W: size.Width - inset, H: height})
		return size.Height
	}, frame, field)
}
