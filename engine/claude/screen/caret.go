package screen

import (
	"strconv"

	"kaiwu/hosts/grid"
	"kaiwu/internal/pattern"
)

var (
	rowsAbove = pattern.Lazy(` ↑ (\d+) `)
	rowsBelow = pattern.Lazy(` ↓ \d+ `)
)

// CaretRow is the row of the input box that the caret is in.
type CaretRow struct {
	// Text has the spaces before the caret, but none of those that Claude hides at the start of a wrapped row.
	Text string
	// Above counts the draft's rows before it. Before 2.1.358, those that are scrolled away are not counted.
	Above int
	// Last says that none follows.
	Last bool
}

// ReadCaretRow fails unless the caret is in a box whose top is on the screen, and is certain to be in sight.
func ReadCaretRow(g grid.Grid) (CaretRow, bool) {
	f, found := frameAround(rowsOf(g), g.CursorY)
	if !found || g.CursorX < promptWidth || f.top.blank() || (f.clipped() && len(f.inside) < leastWindow) {
		return CaretRow{}, false
	}
	y := g.CursorY - f.first
	lines, _ := f.typed(y, g.CursorX)
	row := CaretRow{Text: lines[y], Above: y, Last: y == len(lines)-1 && !rowsBelow().MatchString(f.bottom.text)}
	if match := rowsAbove().FindStringSubmatch(f.top.text); match != nil {
		scrolled, _ := strconv.Atoi(match[1])
		row.Above += scrolled
	}
	return row, true
}
