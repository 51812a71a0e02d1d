package ui

import (
	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/assets/icons"
)

// Paragraph returns text that wraps.
func Paragraph(spans ...text.Span) *text.Figure {
	return text.NewFigure(func(sheet *text.Sheet, size fyne.Size) {
		sheet.Height = sheet.Paragraph(0, 0, size.Width, text.Left, spans...)
	})
}

// Line returns one line of text, which is shortened to fit.
func Line(spans ...text.Span) *text.Figure {
	return text.NewFigure(func(sheet *text.Sheet, size fyne.Size) {
		sheet.Height = spans[0].LineHeight()
		sheet.Line(text.Rect{W: size.Width, H: sheet.Height}, text.Left, spans...)
	})
}

// IconIndent is how far text is set in from an icon before it.
const IconIndent = theme.IconSize + theme.Gap

// WithIcon puts an icon beside the first line of content, which is line high.
func WithIcon(icon icons.Icon, color theme.Color, line float32, content fyne.CanvasObject) *fyne.Container {
	picture := text.NewFigure(func(sheet *text.Sheet, size fyne.Size) {
		sheet.Icon(text.Rect{W: size.Width, H: size.Height}, icon, color)
	})
	return Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place Place) float32 {
		height := HeightFor(content, size.Width-IconIndent)
		place(picture, text.Rect{W: theme.IconSize, H: line})
		place(content, text.Rect{X: IconIndent, W: size.Width - IconIndent, H: height})
		return height
	}, picture, content)
}

// Empty returns the view for when there is nothing to show: a picture, why, and what to do. It centres itself.
func Empty(icon icons.Icon, title, advice string, buttons ...fyne.CanvasObject) *fyne.Container {
	const picture, widest float32 = 48, 420
	words := text.NewFigure(func(sheet *text.Sheet, size fyne.Size) {
		sheet.Picture(text.Rect{X: (size.Width - picture) / 2, W: picture, H: picture}, icon, theme.Border)
		y := sheet.Paragraph(0, picture+theme.Pad, size.Width, text.Center, text.Title.Of(title))
		sheet.Height = sheet.Paragraph(0, y+theme.Tight, size.Width, text.Center, text.Body.In(theme.Muted).Of(advice))
	})
	content := Column(theme.Wide, words, Flow(theme.Gap, text.Center, buttons...))
	return Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place Place) float32 {
		width := min(widest, size.Width-2*theme.Margin)
		height := HeightFor(content, width)
		place(content, text.Rect{X: (size.Width - width) / 2, Y: (size.Height - height) / 2, W: width, H: height})
		return height
	}, content)
}

// Heading is a row of a list that names those below it.
func Heading(title string) text.Row {
	return func(sheet *text.Sheet, width float32) {
		sheet.Height = theme.Gap + text.CopySize
		sheet.Line(text.Rect{X: theme.Wide, Y: theme.Gap, W: width - 2*theme.Wide, H: text.CopySize}, text.Left, text.Caption.Of(title))
	}
}

// Note is a row of a list that explains something.
func Note(words string) text.Row {
	return func(sheet *text.Sheet, width float32) {
		sheet.Height = sheet.Paragraph(theme.Wide, theme.Pad, width-2*theme.Wide, text.Left, text.Quiet.Of(words)) + theme.Pad
	}
}
