package text

import (
	"fyne.io/fyne/v2"

	"kaiwu/app/theme"
)

// Tips lies over a window, as the last object of its content, and names the button under the pointer.
// One of Fyne's overlays would take the pointer from that button.
type Tips struct {
	Figure
	words string
	of    Rect
}

// shownTips is the layer that shows a tip. There is one pointer, so there is at most one.
var shownTips *Tips

// NewTips returns a layer that shows nothing.
func NewTips() *Tips {
	t := &Tips{}
	t.Extend(t, t.drawTip)
	return t
}

func (t *Tips) drawTip(sheet *Sheet, size fyne.Size) {
	if t != shownTips {
		return
	}
	words := Caption.In(theme.Page).Of(t.words)
	at := Rect{Y: t.of.Y + t.of.H + theme.Tight, W: Width(words) + 2*theme.Gap, H: CopySize}
	if at.Y+at.H > size.Height {
		at.Y = t.of.Y - theme.Tight - at.H
	}
	at.X = max(min(t.of.X+(t.of.W-at.W)/2, size.Width-at.W-theme.Tight), theme.Tight)
	sheet.Box(Box{Rect: at, Fill: theme.Ink, Radius: theme.Radius})
	sheet.Line(at, Center, words)
}

// ShowTip shows words beside a place in an object, if its window has a layer for that and no dialog.
func ShowTip(in fyne.CanvasObject, at Rect, words string) {
	HideTip()
	driver := fyne.CurrentApp().Driver()
	canvas := driver.CanvasForObject(in)
	if words == "" || canvas == nil || canvas.Overlays().Top() != nil {
		return
	}
	content, ok := canvas.Content().(*fyne.Container)
	if !ok || len(content.Objects) == 0 {
		return
	}
	if shownTips, ok = content.Objects[len(content.Objects)-1].(*Tips); ok {
		corner := driver.AbsolutePositionForObject(in)
		shownTips.words, shownTips.of = words, Rect{corner.X + at.X, corner.Y + at.Y, at.W, at.H}
		shownTips.Refresh()
	}
}

// HideTip takes the tip away.
func HideTip() {
	if shown := shownTips; shown != nil {
		shownTips = nil
		shown.Refresh()
	}
}
