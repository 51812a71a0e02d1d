package screen

import (
	"kaiwu/hosts/grid"
	"kaiwu/internal/pattern"
)

var spinner = pattern.Lazy(`^[·✢✳✶✻✽*] \S.*…`)

// Spins reports whether the last row above the input box is Claude's spinner, as in "✽ Thinking…".
// The spinner is missing for much of a turn, so it can show that Claude is at work, but never that it is not.
func Spins(g grid.Grid) bool {
	f, found := frameAround(rowsOf(g), g.CursorY)
	y := f.above.last(row.outdented)
	return found && y >= 0 && spinner().MatchString(f.above[y].text)
}
