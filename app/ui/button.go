package ui

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/assets/icons"
)

// Emphasis is how much a button stands out.
type Emphasis struct{ ink, fill, hover, stroke theme.Color }

// The kinds of button.
var (
	Primary     = Emphasis{theme.OnAccent, theme.Accent, theme.AccentHover, theme.None}
	Plain       = Emphasis{theme.Ink, theme.Raised, theme.Hover, theme.Border}
	Quiet       = Emphasis{theme.Muted, theme.None, theme.Hover, theme.None}
	Lit         = Emphasis{theme.Accent, theme.AccentWash, theme.Selected, theme.None}
	Chosen      = Emphasis{theme.Accent, theme.AccentWash, theme.AccentWash, theme.Accent}
	Destructive = Emphasis{theme.Danger, theme.DangerWash, theme.DangerBorder, theme.DangerBorder}
)

// The heights of a button.
const (
	ButtonHeight      float32 = 30
	SmallButtonHeight float32 = 26
)

// Button is a button with a label, an icon or both.
type Button struct {
	Pressable
	Emphasis Emphasis
	Icon     icons.Icon
	// IconOnly leaves the label out. Opens adds the sign of a menu.
	IconOnly, Opens, Small bool
	// Widest, if set, shortens a long label.
	Widest float32

	keys Keys
}

// NewButton returns a button with a label.
func NewButton(emphasis Emphasis, label string, tapped func()) *Button {
	b := &Button{Emphasis: emphasis}
	b.Label, b.OnTapped = label, tapped
	b.Extend(b, b.draw)
	return b
}

// NewIconButton returns a quiet button that shows only its icon.
func NewIconButton(icon icons.Icon, label string, tapped func()) *Button {
	b := NewButton(Quiet, label, tapped).With(icon)
	b.IconOnly = true
	return b
}

// NewMenuButton returns a small, quiet button that opens a menu.
func NewMenuButton(screen *Screen, label string, items func() []*fyne.MenuItem) *Button {
	b := NewButton(Quiet, label, nil).Compact()
	b.Opens, b.OnTapped = true, func() { screen.ShowMenu(b, items()...) }
	return b
}

// With gives the button an icon.
func (b *Button) With(icon icons.Icon) *Button {
	b.Icon = icon
	return b
}

// On names the keys that do what the button does.
func (b *Button) On(keys Keys) *Button {
	b.keys = keys
	return b
}

// MouseIn implements desktop.Hoverable. It shows what the button leaves unsaid: its label or its keys.
func (b *Button) MouseIn(event *desktop.MouseEvent) {
	b.Pressable.MouseIn(event)
	tip := b.keys.String()
	if b.IconOnly {
		tip = strings.TrimSpace(b.Label + "   " + tip)
	}
	text.ShowTip(b, text.Rect{W: b.Size().Width, H: b.Size().Height}, tip)
}

// Compact makes the button small.
func (b *Button) Compact() *Button {
	b.Small = true
	return b
}

// metrics returns the label's style and the room before and after it.
func (b *Button) metrics() (style text.Style, height, before, after float32) {
	style, height, before = text.Style{Size: theme.Control}, ButtonHeight, theme.Pad
	if b.Small {
		style.Size, height, before = theme.Small, SmallButtonHeight, theme.Gap
	}
	after = before
	if b.Icon != "" {
		before += theme.IconSize + theme.Tight
	}
	if b.Opens {
		after += theme.Pad + 2
	}
	return style, height, before, after
}

// MinSize implements fyne.CanvasObject.
func (b *Button) MinSize() fyne.Size {
	style, height, before, after := b.metrics()
	if b.IconOnly {
		return fyne.NewSquareSize(height)
	}
	width := before + text.Width(style.Of(b.Label)) + after
	if b.Widest > 0 {
		width = min(width, b.Widest)
	}
	return fyne.NewSize(width, height)
}

func (b *Button) draw(sheet *text.Sheet, size fyne.Size) {
	style, height, before, after := b.metrics()
	look := b.Emphasis
	if b.Disabled && look.fill != theme.None {
		look = Emphasis{ink: theme.Faint, fill: theme.Hover}
	} else if b.Disabled {
		look.ink = theme.Faint
	}
	sheet.Height = height
	frame := sheet.Box(b.Frame(size, look.fill, look.hover, look.stroke))
	if b.focused && look == Primary { // an outline alone is lost on the accent
		sheet.Box(text.Box{Rect: text.Rect{X: 2, Y: 2, W: frame.W - 4, H: frame.H - 4}, Stroke: theme.OnAccent, Radius: theme.Tight})
	}
	if b.IconOnly {
		sheet.Icon(text.Rect{W: size.Width, H: height}, b.Icon, look.ink)
		return
	}
	if b.Icon != "" {
		sheet.Icon(text.Rect{X: before - theme.IconSize - 6, W: theme.IconSize, H: height}, b.Icon, look.ink)
	}
	sheet.Line(text.Rect{X: before, W: size.Width - before - after, H: height}, text.Left, style.In(look.ink).Of(b.Label))
	if b.Opens {
		sheet.Icon(text.Rect{X: size.Width - after, W: after - theme.Tight, H: height}, icons.Down, theme.Faint)
	}
}
