package text

import (
	"image"
	"strings"

	"fyne.io/fyne/v2"

	"kaiwu/app/theme"
	"kaiwu/assets/icons"
)

// Sheet is a laid-out picture: boxes, with lines of text and icons over them. It is plain data,
// so a long one is cheap; canvas objects are made only for the part that is on screen.
type Sheet struct {
	Height float32
	boxes  []*Box
	lines  []line
	icons  []icon
	photos []photo
	spots  []*Spot
	length int // of Text
	text   string
}

// Rect is a place on a sheet.
type Rect struct{ X, Y, W, H float32 }

func (r Rect) holds(at fyne.Position) bool {
	return at.X >= r.X && at.X < r.X+r.W && at.Y >= r.Y && at.Y < r.Y+r.H
}

// Box is a filled or outlined rectangle.
type Box struct {
	Rect
	Fill, Stroke theme.Color
	Radius       float32
}

// Spot is a place that can be clicked. Only a Scroller has them.
type Spot struct {
	Rect
	Tap func()
	// Copy, if set, makes the spot a button that copies this text.
	Copy string
	// Icon, if set, draws the spot as a button.
	Icon icons.Icon
	// Shy hides that button until the pointer is over its sheet.
	Shy bool
	// Tip names that button while the pointer is on it.
	Tip string
	// Chosen leaves the spot's own tint as it is under the pointer.
	Chosen bool
	link   bool
}

// Align is where a line sits within its width: 0 is left and 1 is right.
type Align float32

// The alignments.
const (
	Left   Align = 0
	Center Align = 0.5
	Right  Align = 1
)

type line struct {
	Rect
	align Align
	size  float32
	spans []Span
	// start and end are its place in the sheet's Text, where gap follows it.
	start, end int
	gap        string
}

type photo struct {
	Rect
	image image.Image
}

type icon struct {
	Rect
	name  icons.Icon
	color theme.Color
}

// CopySize is the side of a copy button.
const CopySize float32 = 24

// Box adds a box. Its height may be set later, once what it holds has been laid out.
func (s *Sheet) Box(box Box) *Box {
	s.boxes = append(s.boxes, &box)
	return &box
}

// Icon adds an icon, centred in at.
func (s *Sheet) Icon(at Rect, name icons.Icon, color theme.Color) {
	s.Picture(Rect{at.X + (at.W-theme.IconSize)/2, at.Y + (at.H-theme.IconSize)/2, theme.IconSize, theme.IconSize}, name, color)
}

// Picture adds an icon that fills at.
func (s *Sheet) Picture(at Rect, name icons.Icon, color theme.Color) {
	s.icons = append(s.icons, icon{at, name, color})
}

// Photo adds an image that fills at.
func (s *Sheet) Photo(at Rect, picture image.Image) { s.photos = append(s.photos, photo{at, picture}) }

// Spot adds a place that can be clicked.
func (s *Sheet) Spot(spot Spot) { s.spots = append(s.spots, &spot) }

// CopyButton adds a button that copies content.
func (s *Sheet) CopyButton(x, y float32, content string, shy bool) {
	s.Spot(Spot{Rect: Rect{x, y, CopySize, CopySize}, Copy: content, Icon: icons.Copy, Shy: shy})
}

// Line adds one line, shortened to the width of at and centred in its height.
func (s *Sheet) Line(at Rect, align Align, spans ...Span) {
	s.add(line{Rect: at, align: align, size: spans[0].face().size, spans: Shorten(at.W, spans...), gap: "\n"})
}

func (s *Sheet) add(l line) {
	l.start, l.end = s.length, s.length
	for _, span := range l.spans {
		l.end += len(span.Text)
	}
	s.lines, s.length = append(s.lines, l), l.end+len(l.gap)
}

// Paragraph adds wrapped text and returns where it ends.
func (s *Sheet) Paragraph(x, y, width float32, align Align, spans ...Span) (bottom float32) {
	var largest Style
	for i, span := range spans {
		if i == 0 || span.face().size > largest.face().size {
			largest = span.Style
		}
	}
	join(spans).wrap(width, func(wrapped []Span, gap string) {
		s.add(line{Rect: Rect{x, y, width, largest.LineHeight()}, align: align, size: largest.face().size, spans: wrapped, gap: gap})
		y += largest.LineHeight()
	})
	if last := len(s.lines) - 1; last >= 0 && !strings.HasSuffix(s.lines[last].gap, "\n") {
		s.lines[last].gap += "\n"
		s.length++
	}
	return y
}
