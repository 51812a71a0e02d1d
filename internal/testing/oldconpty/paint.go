package oldconpty

import (
	"fmt"
	"image"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"kaiwu/hosts/grid"
)

// mostSpaces is how many spaces at the end of a run are written out. More are erased, which takes fewer bytes.
const mostSpaces = 8

// style is all that the console keeps of a cell's look. Dim is not among it.
type style struct {
	bold, inverse bool
	color         uint32
}

// cell has no text if it is the right half of a wide character.
type cell struct {
	text  string
	style style
}

// painter knows what the terminal shows.
type painter struct {
	// shown is nil when everything has to be painted.
	shown  [][]cell
	at     image.Point
	style  style
	hidden bool

	out strings.Builder
	// jumped means that this paint has moved the cursor far, which the user should not see.
	jumped bool
}

// paint draws the one rectangle around all cells that have changed.
// It places the cursor only if that is visible. A hidden one stays wherever the painting ended.
func (p *painter) paint(screen grid.Grid, hidden bool) string {
	cells := cellsOf(screen)
	p.out.Reset()
	p.jumped = false
	changed := p.changed(cells)
	if p.shown == nil {
		p.at, changed = image.Pt(-1, -1), image.Rect(0, 0, screen.Cols, len(cells))
	}
	for y := changed.Min.Y; y < changed.Max.Y; y++ {
		p.paintRow(cells[y], y, changed.Min.X, changed.Max.X)
	}
	p.shown = cells
	if !hidden {
		p.move(image.Pt(screen.CursorX, screen.CursorY))
	}

	paint := p.out.String()
	if p.jumped && !p.hidden {
		paint, p.hidden = ansi.HideCursor+paint, true
	}
	switch {
	case hidden && !p.hidden:
		paint += ansi.HideCursor
	case !hidden && p.hidden:
		paint += ansi.ShowCursor
	}
	p.hidden = hidden
	return paint
}

func (p *painter) changed(cells [][]cell) (area image.Rectangle) {
	for y, row := range p.shown {
		for x := range row {
			if row[x] != cells[y][x] {
				area = area.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return area
}

// paintRow draws the columns from and to, and the other half of a wide character at either end, in runs of one style.
func (p *painter) paintRow(row []cell, y, from, to int) {
	if from > 0 && row[from].text == "" {
		from--
	}
	if to < len(row) && row[to].text == "" {
		to++
	}
	for from < to {
		var run strings.Builder
		end := from
		for ; end < to && row[end].style == row[from].style; end++ {
			run.WriteString(row[end].text)
		}
		p.move(image.Pt(from, y))
		p.setStyle(row[from].style)
		p.paintRun(run.String(), end, len(row))
		from = end
	}
}

func (p *painter) paintRun(text string, end, cols int) {
	words := strings.TrimRight(text, " ")
	switch spaces := len(text) - len(words); {
	case spaces <= mostSpaces:
		p.out.WriteString(text)
	case end == cols:
		p.out.WriteString(words + ansi.EraseLineRight)
		end -= spaces
	default:
		p.out.WriteString(words + ansi.EraseCharacter(spaces) + ansi.CursorForward(spaces))
	}
	p.at.X = end
}

// move takes the shortest way. A full row is followed by a line break like any other, so nothing shows whether it wrapped.
func (p *painter) move(to image.Point) {
	switch {
	case to == p.at:
	case to == image.Pt(0, p.at.Y+1) && to.Y > 0:
		p.out.WriteString("\r\n")
	case to == image.Pt(0, p.at.Y):
		p.out.WriteString("\r")
	case to.Y == p.at.Y && to.X > p.at.X:
		p.out.WriteString(ansi.CursorForward(to.X - p.at.X))
	default:
		p.out.WriteString(ansi.CursorPosition(to.X+1, to.Y+1))
		p.jumped = true
	}
	p.at = to
}

func (p *painter) setStyle(next style) {
	if next == p.style {
		return
	}
	p.style = next
	p.out.WriteString(ansi.ResetStyle)
	if next.color != 0 {
		fmt.Fprintf(&p.out, "\x1b[38;2;%d;%d;%dm", uint8(next.color>>16), uint8(next.color>>8), uint8(next.color))
	}
	if next.bold {
		p.out.WriteString("\x1b[1m")
	}
	if next.inverse {
		p.out.WriteString("\x1b[7m")
	}
}

func cellsOf(screen grid.Grid) [][]cell {
	cells := make([][]cell, len(screen.Lines))
	for y, line := range screen.Lines {
		row := make([]cell, 0, screen.Cols)
		for _, span := range line {
			look := style{bold: span.Bold, inverse: span.Inverse, color: span.Color}
			for text := span.Text; text != ""; {
				character, width := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
				if row, text = append(row, cell{character, look}), text[len(character):]; width == 2 {
					row = append(row, cell{style: look})
				}
			}
		}
		for len(row) < screen.Cols {
			row = append(row, cell{text: " "})
		}
		cells[y] = row[:screen.Cols]
	}
	return cells
}
