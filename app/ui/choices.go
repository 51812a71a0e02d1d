package ui

import (
	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/assets/icons"
)

// NewCheck returns a button that turns a choice on and off.
func NewCheck(label string, on *bool) *Button {
	b := NewButton(Quiet, label, nil).With(icons.Box).Compact()
	b.OnTapped = func() {
		*on = !*on
		if b.Icon, b.Emphasis = icons.Box, Quiet; *on {
			b.Icon, b.Emphasis = icons.BoxOn, Lit
		}
		b.Refresh()
	}
	return b
}

// Segments returns a button for each value, over a line that explains the chosen one. The messages
// are topic.VALUE and topic_means.VALUE. After a choice it calls changed, if there is one.
func Segments[T ~string](screen *Screen, values []T, chosen *T, topic string, changed func()) *fyne.Container {
	buttons := Flow(theme.Gap, text.Left)
	mark := func() {
		for i, value := range values {
			button := buttons.Objects[i].(*Button)
			if button.Emphasis = Plain; value == *chosen {
				button.Emphasis = Chosen
			}
		}
	}
	for _, value := range values {
		buttons.Add(NewButton(Plain, screen.Say(topic+"."+string(value)), func() {
			*chosen = value
			if mark(); changed != nil {
				changed()
			}
			screen.Relayout()
		}))
	}
	mark()
	return Column(theme.Gap, buttons, text.NewFigure(func(sheet *text.Sheet, size fyne.Size) {
		sheet.Height = sheet.Paragraph(0, 0, size.Width, text.Left, text.Quiet.Of(screen.Say(topic+"_means."+string(*chosen))))
	}))
}

// Choices returns a menu item for each value, with the current one ticked.
func Choices[T comparable](values []T, current T, label func(T) string, choose func(T)) []*fyne.MenuItem {
	items := make([]*fyne.MenuItem, len(values))
	for i, value := range values {
		items[i] = &fyne.MenuItem{Label: label(value), Checked: value == current, Action: func() { choose(value) }}
	}
	return items
}
