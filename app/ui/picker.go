package ui

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/assets/icons"
)

const itemHeight float32 = 30

// Item is one line of a Picker. Hint stands at its right end.
type Item struct {
	Icon                icons.Icon
	Tint                theme.Color
	Label, Detail, Hint string
	Pick                func()
}

// Picker is a list that is steered from a field, which keeps the focus.
type Picker struct {
	*fyne.Container
	list    *text.Scroller
	items   []Item
	current int
}

// NewPicker returns an empty list that shows at most so many lines at a time.
func NewPicker(lines float32) *Picker {
	p := &Picker{}
	p.list = text.NewScroller(p.row)
	p.Container = Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place Place) float32 {
		height := min(float32(len(p.items)), lines) * itemHeight
		place(p.list, text.Rect{W: size.Width, H: height})
		return height
	}, p.list)
	return p
}

// SetItems replaces the list and goes to its first line. The caller lays the window out again.
func (p *Picker) SetItems(items []Item) {
	p.items, p.current = items, 0
	p.list.SetRows(0, 0) // back to the top
	p.list.SetRows(len(items), 0)
}

// Current returns the item that Enter would pick. There must be one.
func (p *Picker) Current() Item { return p.items[p.current] }

// Key moves with the arrows and picks with Enter or Tab. It reports whether it used the key.
func (p *Picker) Key(key fyne.KeyName) bool {
	switch {
	case len(p.items) == 0:
		return false
	case key == fyne.KeyDown:
		p.moveBy(1)
	case key == fyne.KeyUp:
		p.moveBy(len(p.items) - 1)
	case IsEnter(key), key == fyne.KeyTab:
		p.items[p.current].Pick()
	default:
		return false
	}
	return true
}

func (p *Picker) moveBy(lines int) {
	p.current = (p.current + lines) % len(p.items)
	p.list.SetRows(len(p.items), 0)
	p.list.RevealRow(p.current)
}

func (p *Picker) row(index int, width float32) *text.Sheet {
	item, sheet := p.items[index], &text.Sheet{Height: itemHeight}
	whole := text.Rect{W: width, H: itemHeight}
	if sheet.Spot(text.Spot{Rect: whole, Tap: item.Pick}); index == p.current {
		sheet.Box(text.Box{Rect: whole, Fill: theme.Selected, Radius: theme.Radius})
	}
	hint := text.Caption.Of(item.Hint)
	words := text.Rect{X: theme.Gap, W: width - theme.Gap - theme.Wide, H: itemHeight}
	sheet.Line(words, text.Right, hint)
	if words.W -= text.Width(hint) + theme.Gap; item.Icon != "" {
		sheet.Icon(text.Rect{X: words.X, W: theme.IconSize, H: itemHeight}, item.Icon, cmp.Or(item.Tint, theme.Muted))
		words.X, words.W = words.X+IconIndent, words.W-IconIndent
	}
	sheet.Line(words, text.Left, text.Style{Size: theme.Control}.Of(item.Label), text.Caption.Of("   "+item.Detail))
	return sheet
}

// Matches reports whether each word of a query is in one of the texts, in any letter case.
func Matches(query string, texts ...string) bool {
	all := strings.ToLower(strings.Join(texts, "\n"))
	for word := range strings.FieldsSeq(strings.ToLower(query)) {
		if !strings.Contains(all, word) {
			return false
		}
	}
	return true
}
