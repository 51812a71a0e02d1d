// Package grid is a terminal's screen as data, and the emulator that produces it.
package grid

import (
	"slices"
	"strings"
)

// Grid is one complete frame of a screen. It is never changed once made.
type Grid struct {
	Cols  int    `json:"cols"`
	Lines []Line `json:"lines"`
	// CursorX and CursorY are both Nowhere if the cursor's place is not known.
	CursorX int `json:"x"`
	CursorY int `json:"y"`
	// Redrawn means that a console between the program and the emulator has drawn this frame in its own way, as Windows' old
	// ConPTY does. Dim text may then look plain, and a hidden cursor is Nowhere.
	Redrawn bool `json:"redrawn,omitempty"`
}

// Nowhere is the column and the row of a cursor whose place is not known.
const Nowhere = -1

// Line is a row's runs of text from column 0, with no gaps. Unstyled blanks at its end are left out.
type Line []Span

// Span is a run of cells in one style.
type Span struct {
	Text string `json:"t"`
	// Width is the number of columns that Text covers.
	Width   int  `json:"w"`
	Dim     bool `json:"d,omitempty"`
	Bold    bool `json:"b,omitempty"`
	Inverse bool `json:"i,omitempty"`
	// Color is the foreground as 0xRRGGBB with HasColor set, or 0 for the terminal's default.
	Color uint32 `json:"c,omitempty"`
}

// HasColor tells black from the default colour in Span.Color.
const HasColor = 1 << 24

// Text returns the row without styles or trailing blanks.
func (l Line) Text() string {
	var text strings.Builder
	for _, span := range l {
		text.WriteString(span.Text)
	}
	return strings.TrimRight(text.String(), " ")
}

// Text returns the screen without styles or trailing empty rows.
func (g Grid) Text() string {
	rows := make([]string, len(g.Lines))
	for y, line := range g.Lines {
		rows[y] = line.Text()
	}
	return strings.TrimRight(strings.Join(rows, "\n"), "\n")
}

// Equal reports whether two frames show the same.
func (g Grid) Equal(other Grid) bool {
	return g.Cols == other.Cols && g.CursorX == other.CursorX && g.CursorY == other.CursorY && g.Redrawn == other.Redrawn &&
		slices.EqualFunc(g.Lines, other.Lines, slices.Equal)
}
