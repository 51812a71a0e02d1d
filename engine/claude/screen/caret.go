package screen

import (
	"strconv"

	"github.com/charmbracelet/x/ansi"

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
	// On a redrawn screen, the last row's ends at the caret.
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
	if g.Redrawn && (row.Last || f.box(g, false, false).Unclear != "") {
		// What follows the caret may be ghost text that has lost its dimness, and may wrap.
		row.Text, row.Last = ansi.Truncate(row.Text, g.CursorX-promptWidth, ""), true
	}
	if match := rowsAbove().FindStringSubmatch(f.top.text); match != nil {
		scrolled, _ := strconv.Atoi(match[1])
		row.Above += scrolled
	}
	return row, true
}
