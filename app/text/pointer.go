package text

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// What a Scroller does for the mouse.

type drag uint8

const (
	noDrag drag = iota
	// slip is a click during which the pointer moved a little. Fyne takes that for a drag, and sends no tap.
	slip
	barDrag
	textDrag
)

const longestSlip = 6

// target is what lies under the pointer.
type target struct {
	sheet *Sheet
	spot  *Spot
	y     float32 // of the sheet
}

func (r shownRow) at(pointer *fyne.Position) target {
	if pointer == nil || pointer.Y < r.y || pointer.Y >= r.y+r.sheet.Height {
		return target{}
	}
	found := target{sheet: r.sheet, y: r.y}
	for _, spot := range slices.Concat(r.sheet.spots, r.links) {
		if spot.holds(pointer.SubtractXY(0, r.y)) {
			found.spot = spot
		}
	}
	return found
}

func (s *Scroller) underPointer() target {
	for _, row := range s.shown {
		if found := row.at(s.pointer); found.sheet != nil {
			return found
		}
	}
	return target{}
}

// Scrolled implements fyne.Scrollable, which also makes Fyne clip the rows.
func (s *Scroller) Scrolled(event *fyne.ScrollEvent) { s.ScrollBy(-event.Scrolled.DY) }

// Dragged implements fyne.Draggable, for the scroll bar and for selecting.
func (s *Scroller) Dragged(event *fyne.DragEvent) {
	if s.drag == noDrag {
		if s.pressed, s.drag = event.Position.Subtract(event.Dragged), slip; s.pressed.X >= s.Size().Width-barWidth {
			s.drag = barDrag
		}
	}
	if moved := event.Position.Subtract(s.pressed); s.drag == slip && max(moved.X, -moved.X, moved.Y, -moved.Y) > longestSlip {
		s.drag = textDrag
		s.beginSelection(s.pressed)
	}
	switch s.drag {
	case textDrag:
		s.extendSelection(event.Position)
	case barDrag:
		s.dragBar(event.Position.Y)
	}
}

func (s *Scroller) dragBar(y float32) {
	view := s.Size().Height
	if s.thumb.H == 0 || s.thumb.H >= view {
		return
	}
	passed := max((y-s.thumb.H/2)/(view-s.thumb.H), 0)
	if passed >= 1 {
		s.ScrollToEnd()
		return
	}
	s.top, s.offset, s.atEnd = 0, passed*(sum(s.heights)-view), false
	for ; s.top < len(s.heights) && s.offset >= s.heights[s.top]; s.top++ {
		s.offset -= s.heights[s.top]
	}
	s.Refresh()
}

// DragEnd implements fyne.Draggable.
func (s *Scroller) DragEnd() {
	clicked := s.drag == slip
	if s.drag = noDrag; clicked {
		s.Tapped(&fyne.PointEvent{Position: s.pressed})
	} else {
		Use(s)
	}
}

// Tapped implements fyne.Tappable.
func (s *Scroller) Tapped(event *fyne.PointEvent) {
	deselect()
	HideTip()
	s.pointer = &event.Position
	spot := s.underPointer().spot
	switch Use(s); {
	case spot == nil:
	case spot.Copy != "":
		fyne.CurrentApp().Clipboard().SetContent(spot.Copy)
		s.copied = spot
		s.Refresh()
	default:
		spot.Tap()
	}
}

// MouseIn implements desktop.Hoverable.
func (s *Scroller) MouseIn(event *desktop.MouseEvent) { s.MouseMoved(event) }

// MouseMoved implements desktop.Hoverable.
func (s *Scroller) MouseMoved(event *desktop.MouseEvent) { s.point(&event.Position) }

// MouseOut implements desktop.Hoverable.
func (s *Scroller) MouseOut() { s.point(nil) }

func (s *Scroller) point(at *fyne.Position) {
	if s.pointer = at; s.underPointer() != s.hovered {
		s.copied = nil
		s.Refresh()
		if spot := s.hovered.spot; spot != nil {
			ShowTip(s, Rect{spot.X, s.hovered.y + spot.Y, spot.W, spot.H}, spot.Tip)
		}
	}
}

// Cursor implements desktop.Cursorable.
func (s *Scroller) Cursor() desktop.Cursor {
	if s.hovered.spot != nil {
		return desktop.PointerCursor
	}
	return desktop.DefaultCursor
}
