package ui

import "kaiwu/assets/icons"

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
