package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"kaiwu/app/text"
	"kaiwu/app/theme"
)

// Pressable is the base of everything that answers a click, or Space or Enter when it has the focus.
type Pressable struct {
	text.Figure
	// Label names it, also where only an icon is drawn.
	Label    string
	OnTapped func()
	Disabled bool

	hovered, focused bool
}

// Frame returns the box to draw behind it: as given at rest, changed under the pointer and with the focus.
func (p *Pressable) Frame(size fyne.Size, fill, hover, stroke theme.Color) text.Box {
	if p.hovered && !p.Disabled {
		fill = hover
	}
	if p.focused {
		stroke = theme.Ink
	}
	return text.Box{Rect: text.Rect{W: size.Width, H: size.Height}, Fill: fill, Stroke: stroke, Radius: theme.Radius}
}

// Tapped implements fyne.Tappable.
func (p *Pressable) Tapped(*fyne.PointEvent) {
	if text.HideTip(); !p.Disabled {
		p.OnTapped()
	}
}

// TypedKey implements fyne.Focusable.
func (p *Pressable) TypedKey(key *fyne.KeyEvent) {
	switch key.Name {
	case fyne.KeySpace, fyne.KeyReturn, fyne.KeyEnter:
		p.Tapped(nil)
	default:
		passOn(p.Self(), key)
	}
}

// TypedRune implements fyne.Focusable. Typing goes to the window, lest the first space of a sentence press a button.
func (p *Pressable) TypedRune(r rune) {
	if canvas := canvasOf(p.Self()); r != ' ' && canvas != nil && canvas.OnTypedRune() != nil && canvas.Overlays().Top() == nil {
		canvas.OnTypedRune()(r)
	}
}

// FocusGained implements fyne.Focusable.
func (p *Pressable) FocusGained() {
	p.set(&p.focused, true)
	reveal(p.Self())
}

// FocusLost implements fyne.Focusable.
func (p *Pressable) FocusLost() { p.set(&p.focused, false) }

// MouseIn implements desktop.Hoverable.
func (p *Pressable) MouseIn(*desktop.MouseEvent) { p.set(&p.hovered, true) }

// MouseMoved implements desktop.Hoverable.
func (p *Pressable) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (p *Pressable) MouseOut() {
	p.set(&p.hovered, false)
	text.HideTip()
}

func (p *Pressable) set(state *bool, to bool) {
	*state = to
	p.Refresh()
}
