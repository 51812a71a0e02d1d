package markdown

import (
	gfm "github.com/yuin/goldmark/extension/ast"

	"kaiwu/app/text"
	"kaiwu/app/theme"
)

const cellPadX, cellPadY float32 = 12, 6

var alignments = map[gfm.Alignment]text.Align{gfm.AlignCenter: text.Center, gfm.AlignRight: text.Right}

func (s setter) table(table *gfm.Table, in column, y float32) float32 {
	var rows [][][]text.Span
	wanted := make([]float32, len(table.Alignments))
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		style := in.style
		style.Bold = row == table.FirstChild()
		var cells [][]text.Span
		for cell := row.FirstChild(); cell != nil && len(cells) < len(wanted); cell = cell.NextSibling() {
			spans := s.spans(cell, style)
			wanted[len(cells)] = max(wanted[len(cells)], text.Width(spans...)+2*cellPadX+1)
			cells = append(cells, spans)
		}
		rows = append(rows, cells)
	}

	widths, total := share(in.width, wanted)
	heading := s.sheet.Box(text.Box{Rect: text.Rect{X: in.x, Y: y, W: total}, Fill: theme.Sunken, Radius: theme.Radius})
	frame := s.sheet.Box(text.Box{Rect: text.Rect{X: in.x, Y: y, W: total}, Stroke: theme.Border, Radius: theme.Radius})
	for i, cells := range rows {
		if i > 0 {
			s.sheet.Box(text.Box{Rect: text.Rect{X: in.x, Y: y, W: total, H: 1}, Fill: theme.Border})
		}
		x, bottom := in.x, y+cellPadY+in.style.LineHeight()
		for j, spans := range cells {
			pad := min(cellPadX, widths[j]/4)
			bottom = max(bottom, s.sheet.Paragraph(x+pad, y+cellPadY, widths[j]-2*pad, alignments[table.Alignments[j]], spans...))
			x += widths[j]
		}
		if y = bottom + cellPadY; i == 0 {
			heading.H = y - heading.Y
		}
	}
	frame.H = y - frame.Y
	return y
}

// share gives narrow columns all they want, and divides the rest evenly among the wide ones.
func share(available float32, wanted []float32) (widths []float32, total float32) {
	limit := available / float32(len(wanted))
	for range wanted {
		left, wide := available, 0
		for _, width := range wanted {
			if width <= limit {
				left -= width
			} else {
				wide++
			}
		}
		if wide > 0 {
			limit = left / float32(wide)
		}
	}
	for _, width := range wanted {
		widths = append(widths, min(width, limit))
		total += min(width, limit)
	}
	return widths, total
}
