package pane

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
)

// Side is where the pane is, as seen from the conversation.
type Side string

// The sides.
const (
	Under   Side = "under"
	Beside  Side = "beside"
	Filling Side = "filling"
)

// Sides lists them, the usual one first.
var Sides = []Side{Under, Beside, Filling}

// Layout is where the user has put the pane. Width and Height are its share of the view, beside and under the conversation.
type Layout struct {
	Side   Side    `json:"side,omitempty"`
	Width  float32 `json:"width,omitempty"`
	Height float32 `json:"height,omitempty"`
}

func (l Layout) side() Side {
	if slices.Contains(Sides, l.Side) {
		return l.Side
	}
	return Under
}

const (
	usualShare   float32 = 0.55
	dividerWidth float32 = 9
	// dividerLine is where the line is within the divider, which reaches a little way into the terminal's bar.
	dividerLine float32 = 5
)

// The least that a terminal and a conversation can be used in.
var leastTerminal, leastConversation = fyne.NewSize(320, 170), fyne.NewSize(360, 220)

// split shares the view between the conversation and the terminal.
type split struct {
	*fyne.Container
	// sharing keeps the conversation in sight although the user's choice is Filling.
	sharing bool

	memory                 Memory
	conversation, terminal fyne.CanvasObject
	divider                *divider
	close                  func()
}

func newSplit(memory Memory, conversation, terminal fyne.CanvasObject, closePane func()) *split {
	s := &split{memory: memory, conversation: conversation, terminal: terminal, close: closePane}
	s.divider = newDivider(s)
	s.Container = ui.Arrange(s.arrange, conversation, terminal, s.divider)
	return s
}

// side returns the side that is wanted. See isBeside for the one that there is room for.
func (s *split) side() Side {
	if side := s.memory.PaneLayout().side(); side != Filling || !s.sharing {
		return side
	}
	return Under
}

func (s *split) isBeside(size fyne.Size) bool {
	return s.side() == Beside && size.Width >= leastTerminal.Width+leastConversation.Width
}

func (s *split) show(open bool) {
	fills := open && s.side() == Filling
	ui.ShowIf(open, s.terminal)
	ui.ShowIf(!fills, s.conversation)
	ui.ShowIf(open && !fills, s.divider)
}

// along returns the measure in the direction in which the divider moves.
func (s *split) along(size, measure fyne.Size) float32 {
	if s.isBeside(size) {
		return measure.Width
	}
	return measure.Height
}

// extent returns the terminal's width or height.
func (s *split) extent(size fyne.Size) float32 {
	layout, whole := s.memory.PaneLayout(), s.along(size, size)
	wanted := whole * cmp.Or(s.along(size, fyne.NewSize(layout.Width, layout.Height)), usualShare)
	if s.divider.dragging {
		wanted = s.divider.extent
	}
	return float32(int(max(min(wanted, whole-s.along(size, leastConversation)), s.along(size, leastTerminal))))
}

func (s *split) arrange(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
	whole := text.Rect{W: size.Width, H: size.Height}
	talk, terminal := whole, whole
	switch extent := s.extent(size); {
	case !s.divider.Visible():
	case s.isBeside(size):
		talk.W, terminal.X, terminal.W = size.Width-extent, size.Width-extent, extent
		place(s.divider, text.Rect{X: talk.W - dividerLine - 1, W: dividerWidth, H: size.Height})
	default:
		talk.H, terminal.Y, terminal.H = size.Height-extent, size.Height-extent, extent
		place(s.divider, text.Rect{Y: talk.H - dividerLine - 1, W: size.Width, H: dividerWidth})
	}
	if s.conversation.Visible() {
		place(s.conversation, talk)
	}
	if s.terminal.Visible() {
		place(s.terminal, terminal)
	}
	return size.Height
}

// letGo ends a drag. A pane that was dragged to less than half of its least size closes, and opens again as it was before.
func (s *split) letGo() {
	size, layout := s.Size(), s.memory.PaneLayout()
	share, toNothing := s.extent(size)/s.along(size, size), s.divider.extent < s.along(size, leastTerminal)/2
	switch s.divider.dragging = false; {
	case toNothing:
		s.close()
		return
	case s.isBeside(size):
		layout.Width = share
	default:
		layout.Height = share
	}
	s.memory.SetPaneLayout(layout)
}

// divider is the line between the two, with a little room to take hold of it.
type divider struct {
	text.Figure
	split    *split
	dragging bool
	// extent is the width or height that the pointer asks for the terminal.
	extent float32
}

func newDivider(s *split) *divider {
	d := &divider{split: s}
	d.Extend(d, func(sheet *text.Sheet, size fyne.Size) {
		const long, thick float32 = 32, 3
		line := text.Rect{Y: dividerLine, W: size.Width, H: 1}
		handle := text.Rect{X: (size.Width - long) / 2, Y: line.Y - 1, W: long, H: thick}
		if size.Height > size.Width {
			line = text.Rect{X: dividerLine, W: 1, H: size.Height}
			handle = text.Rect{X: line.X - 1, Y: (size.Height - long) / 2, W: thick, H: long}
		}
		sheet.Box(text.Box{Rect: line, Fill: theme.Border})
		sheet.Box(text.Box{Rect: handle, Fill: theme.Faint, Radius: 1})
	})
	return d
}

// Dragged implements fyne.Draggable.
func (d *divider) Dragged(event *fyne.DragEvent) {
	s, size := d.split, d.split.Size()
	if !d.dragging {
		d.extent, d.dragging = s.extent(size), true
	}
	d.extent -= s.along(size, fyne.NewSize(event.Dragged.DX, event.Dragged.DY))
	s.Layout.Layout(s.Objects, size)
}

// DragEnd implements fyne.Draggable. The press has taken the focus away, and Use brings it back.
func (d *divider) DragEnd() {
	text.Use(d)
	d.split.letGo()
}

// Cursor implements desktop.Cursorable.
func (d *divider) Cursor() desktop.Cursor {
	if d.split.isBeside(d.split.Size()) {
		return desktop.HResizeCursor
	}
	return desktop.VResizeCursor
}
