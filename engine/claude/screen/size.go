package screen

import "kaiwu/hosts/grid"

// On a smaller screen than this, Claude's input box is missing or cannot be told from other text.
const (
	MinCols = 20
	MinRows = 6
)

// TooSmall reports whether a screen is below that size.
func TooSmall(g grid.Grid) bool { return g.Cols < MinCols || len(g.Lines) < MinRows }
