package text

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"kaiwu/app/theme"
	"kaiwu/assets/icons"
)

const (
	// guessedHeight stands in, for the scroll bar alone, for a row that was never laid out.
	guessedHeight float32 = 64
	// keptRows is how many rows on each side of the view keep their layout.
	keptRows         = 40
	barWidth float32 = 12
)

// Scroller shows a column of rows and lays out only those on screen. Its position is a row and an
// offset into it, so it needs no row's height but theirs; widget.List cannot reach the end without them all.
type Scroller struct {
	widget.BaseWidget
	// Follows keeps the end in view as rows arrive, until the user scrolls up.
	Follows bool
	// OnMoved is called after each change of position.
	OnMoved func()
	// Marks, if set, says what to tint in a row.
	Marks func(row int, sheet *Sheet) []Mark

	layOut  func(row int, width float32) *Sheet
	heights []float32 // one for each row
	sheets  map[int]*Sheet
	width   float32 // of sheets

	top    int
	offset float32
	atEnd  bool

	painter   painter
	shown     []shownRow
	thumb     Rect
	drag      drag
	pressed   fyne.Position // where the drag began
	selection selection
	pointer   *fyne.Position
	hovered   target
	copied    *Spot
}

type shownRow struct {
	y     float32
	sheet *Sheet
	links []*Spot
}

// NewScroller returns a scroller with no rows.
func NewScroller(layOut func(row int, width float32) *Sheet) *Scroller {
	s := &Scroller{layOut: layOut, sheets: map[int]*Sheet{}, atEnd: true}
	s.ExtendBaseWidget(s)
	return s
}

// SetRows says that there are now count rows, and that those from index changed on are new.
func (s *Scroller) SetRows(count, changed int) {
	s.heights = s.heights[:min(len(s.heights), count)]
	s.heights = append(s.heights, slices.Repeat([]float32{guessedHeight}, count-len(s.heights))...)
	for row := range s.sheets {
		if row >= changed {
			delete(s.sheets, row)
		}
	}
	s.Refresh()
}

// Prepend says that count rows have come before the first. What is on screen stays put.
func (s *Scroller) Prepend(count int) {
	s.heights = append(slices.Repeat([]float32{guessedHeight}, count), s.heights...)
	s.top += count
	s.SetRows(len(s.heights), 0)
}

// Shown returns the first row on screen, and the one after the last.
func (s *Scroller) Shown() (from, to int) { return s.top, s.top + len(s.shown) }

// TurnPage scrolls for Page Up and Page Down, and reports whether it used the key.
func (s *Scroller) TurnPage(key fyne.KeyName) bool {
	page := s.Size().Height - 2*theme.Margin
	switch key {
	case fyne.KeyPageUp:
		s.ScrollBy(-page)
	case fyne.KeyPageDown:
		s.ScrollBy(page)
	default:
		return false
	}
	return true
}

// Stay keeps the top of the view where it is through the next change, as when the user unfolds a row.
func (s *Scroller) Stay() { s.atEnd = false }

// AtEnd reports whether the end of the last row shows.
func (s *Scroller) AtEnd() bool { return s.atEnd }

// ScrollToEnd shows the last row.
func (s *Scroller) ScrollToEnd() {
	s.top, s.atEnd = len(s.heights), true
	s.Refresh()
}

// ScrollBy moves the view down by distance.
func (s *Scroller) ScrollBy(distance float32) {
	if distance != 0 {
		s.offset, s.atEnd = s.offset+distance, false
		s.Refresh()
	}
}

// Reveal scrolls to the line of a row that holds the offset which find returns, or for -1 to the whole row.
func (s *Scroller) Reveal(row int, find func(*Sheet) (offset int)) {
	if s.width <= 0 || row >= len(s.heights) {
		return
	}
	view, wanted := s.Size().Height, s.sheet(row).lineAt(find(s.sheet(row)))
	y := (view - min(wanted.H, view)) / 2
	if at := row - s.top; at >= 0 && at < len(s.shown) {
		if now := s.shown[at].y + wanted.Y; now >= 0 && now+wanted.H <= view {
			y = now
		}
	}
	s.top, s.offset, s.atEnd = row, wanted.Y-y, false
	s.Refresh()
}

// RevealRow scrolls to the whole of a row.
func (s *Scroller) RevealRow(row int) { s.Reveal(row, func(*Sheet) int { return -1 }) }

// HeightUpTo returns the height of all rows at this width, or limit if that is less.
func (s *Scroller) HeightUpTo(width, limit float32) float32 {
	s.setWidth(width)
	var height float32
	for row := 0; row < len(s.heights) && height < limit; row++ {
		height += s.sheet(row).Height
	}
	return min(height, limit)
}

func (s *Scroller) setWidth(width float32) {
	if width != s.width {
		s.width = width
		clear(s.sheets)
	}
}

func (s *Scroller) sheet(row int) *Sheet {
	if s.sheets[row] == nil {
		s.sheets[row] = s.layOut(row, s.width)
		s.heights[row] = s.sheets[row].Height
	}
	return s.sheets[row]
}

// settle brings top and offset into range, so that the view neither starts before the first row nor ends after the last.
func (s *Scroller) settle(view float32) {
	count := len(s.heights)
	if s.top >= count || (s.Follows && s.atEnd) {
		s.top, s.offset = count, 0
	}
	climb := func() {
		for s.offset < 0 && s.top > 0 {
			s.top--
			s.offset += s.sheet(s.top).Height
		}
		s.offset = max(s.offset, 0)
	}
	climb()
	for s.top < count && s.offset >= s.sheet(s.top).Height {
		s.offset -= s.sheet(s.top).Height
		s.top++
	}
	filled := -s.offset
	for row := s.top; row < count && filled <= view; row++ {
		filled += s.sheet(row).Height
	}
	if s.atEnd = filled <= view; s.atEnd {
		s.offset -= view - filled
		climb()
	}
}

func (s *Scroller) paint() {
	size := s.Size()
	s.painter.begin()
	s.shown = s.shown[:0]
	if size.Width <= 0 || size.Height <= 0 {
		return
	}
	s.setWidth(size.Width)
	s.settle(size.Height)
	for row, y := s.top, -s.offset; row < len(s.heights) && y < size.Height; row++ {
		s.paintRow(row, y)
		y += s.heights[row]
	}
	before := s.hovered
	if s.hovered = s.underPointer(); before.spot != nil && before.spot.Tip != "" && before != s.hovered {
		HideTip()
	}
	s.paintBar(size)
	for row := range s.sheets {
		if row < s.top-keptRows || row > s.top+len(s.shown)+keptRows {
			delete(s.sheets, row)
		}
	}
	if s.OnMoved != nil {
		s.OnMoved()
	}
}

func (s *Scroller) paintRow(row int, y float32) {
	sheet := s.sheet(row)
	under := shownRow{y: y, sheet: sheet}.at(s.pointer)
	s.painter.draw(sheet, y, s.Size().Height, under.spot, s.marks(row, sheet))
	s.shown = append(s.shown, shownRow{y, sheet, s.painter.links})
	for _, spot := range sheet.spots {
		if spot.Icon == "" || (spot.Shy && under.sheet == nil) {
			continue
		}
		const inset = (CopySize - theme.IconSize) / 2
		button := icon{Rect{spot.X + inset, y + spot.Y + inset, theme.IconSize, theme.IconSize}, spot.Icon, theme.Faint}
		if spot == s.copied {
			button.name, button.color = icons.Check, theme.Accent
		}
		s.painter.icon(button)
	}
}

func sum(heights []float32) (total float32) {
	for _, height := range heights {
		total += height
	}
	return total
}

func (s *Scroller) paintBar(view fyne.Size) {
	s.thumb = Rect{}
	total := sum(s.heights)
	if total <= view.Height {
		return
	}
	length := max(view.Height*view.Height/total, 2*theme.Wide)
	passed := min((sum(s.heights[:s.top])+s.offset)/(total-view.Height), 1)
	s.thumb = Rect{view.Width - barWidth, passed * (view.Height - length), barWidth, length}
	s.painter.box(Box{Rect: Rect{s.thumb.X + 5, s.thumb.Y + 2, 4, length - 4}, Fill: theme.Faint, Radius: 2})
}

// CreateRenderer implements fyne.Widget.
func (s *Scroller) CreateRenderer() fyne.WidgetRenderer { return renderer{s, &s.painter, s.paint} }
