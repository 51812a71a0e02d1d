package ui

import (
	"fyne.io/fyne/v2"

	"kaiwu/app/text"
)

// Setting fills a sheet at a width and returns where it ends.
type Setting func(sheet *text.Sheet, width float32) (bottom float32)

// Excerpt returns a view of one sheet that is at most limit high and scrolls through the rest.
func Excerpt(limit float32, set Setting) *fyne.Container {
	return excerpt(func() float32 { return limit }, set, false)
}

// Reading is an Excerpt that grows from least with the window, and leaves spare of its height.
func (s *Screen) Reading(least, spare float32, set Setting) *fyne.Container {
	return excerpt(func() float32 { return max(least, s.Canvas.Size().Height-spare) }, set, false)
}

// Ending is an Excerpt that starts at the end.
func Ending(limit float32, set Setting) *fyne.Container {
	return excerpt(func() float32 { return limit }, set, true)
}

func excerpt(limit func() float32, set Setting, fromEnd bool) *fyne.Container {
	scroller := text.NewScroller(func(_ int, width float32) *text.Sheet {
		sheet := &text.Sheet{}
		sheet.Height = set(sheet, width)
		return sheet
	})
	scroller.Follows = fromEnd
	scroller.SetRows(1, 0)
	return Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place Place) float32 {
		height := scroller.HeightUpTo(size.Width, limit())
		place(scroller, text.Rect{W: size.Width, H: height})
		return height
	}, scroller)
}
