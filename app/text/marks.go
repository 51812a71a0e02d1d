package text

import (
	"strings"

	"fyne.io/fyne/v2"

	"kaiwu/app/theme"
)

// Range is a part of a sheet's Text, in bytes. It stays good when the sheet is laid out again at another width.
type Range struct{ From, To int }

// Mark is a range with a tint behind it.
type Mark struct {
	Range
	Tint theme.Color
}

// Text returns all that is written on the sheet, with its wrapped lines joined again.
func (s *Sheet) Text() string {
	if len(s.text) == s.length {
		return s.text
	}
	var all strings.Builder
	for i, line := range s.lines {
		for _, span := range line.spans {
			all.WriteString(span.Text)
		}
		if i+1 < len(s.lines) && s.lines[i+1].Y <= line.Y { // a bullet, or a cell with another beside it
			line.gap = strings.ReplaceAll(line.gap, "\n", " ")
		}
		all.WriteString(line.gap)
	}
	s.text = all.String()
	return s.text
}

func (l line) left() float32 {
	if l.align == Left {
		return l.X
	}
	return l.X + (l.W-Width(l.spans...))*float32(l.align)
}

// edge returns where on the line a place in the sheet's Text is drawn.
func (l line) edge(offset int) float32 {
	x := l.left()
	offset -= l.start
	for _, span := range l.spans {
		if offset <= 0 {
			break
		}
		face := span.face()
		x += span.padding() + fyne.MeasureText(untab(span.Text[:min(offset, len(span.Text))]), face.size, face.style).Width
		if offset -= len(span.Text); offset >= 0 {
			x += span.padding()
		}
	}
	return x
}

// offsetAt returns the place in Text that is nearest to a point.
func (s *Sheet) offsetAt(at fyne.Position) (offset int) {
	within := false
	for _, line := range s.lines {
		switch {
		case at.Y < line.Y:
		case at.Y >= line.Y+line.H:
			if !within {
				offset = line.end
			}
		case !within || at.X >= line.X:
			const halfCharacter = 4
			within, offset = true, line.start
			if x := at.X - line.left(); x > halfCharacter {
				offset += join(line.spans).fit(0, x+halfCharacter)
			}
		}
	}
	return offset
}

// lineAt returns the line that holds a place in Text, or the whole sheet if none does.
func (s *Sheet) lineAt(offset int) Rect {
	for _, line := range s.lines {
		if offset >= line.start && offset < line.end {
			return line.Rect
		}
	}
	return Rect{H: s.Height}
}
