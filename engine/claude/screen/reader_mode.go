package screen

import (
	"slices"
	"strings"

	"kaiwu/hosts/grid"
)

// ForScreenReader reports whether Claude draws for a screen reader: flat text, in which
// neither the box nor a dialog can be told from the conversation.
func ForScreenReader(g grid.Grid) bool {
	all := rowsOf(g)
	if slices.ContainsFunc(all, func(r row) bool { return strings.HasPrefix(r.text, "[Screen Reader Mode: on") }) {
		return true
	}
	// A resumed conversation pushes that banner off the screen.
	y := g.CursorY
	return y > 0 && y < len(all) && (all[y].text == "$" || strings.HasPrefix(all[y].text, "$\u00a0"))
}
