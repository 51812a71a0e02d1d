package terminal

import (
	"image"
	"net/url"
	"regexp"
	"strings"
	"unicode"

	uv "github.com/charmbracelet/ultraviolet"

	"kaiwu/hosts/grid"
)

// selection is the cells from first to last, in reading order. Its rows are the screen's, and negative in the history.
type selection struct {
	first, last image.Point
	// text is what they held when they were selected. Without it nothing is selected.
	text string
}

// unit is what a selection grows by: with each click in a row, a larger one.
type unit int

const (
	byCell unit = iota
	byWord
	byRow
	units
)

func selectBetween(display *grid.Display, a, b image.Point, by unit) selection {
	if b.Y < a.Y || b.Y == a.Y && b.X < a.X {
		a, b = b, a
	}
	cols, _ := display.Size()
	switch by {
	case byWord:
		a.X, b.X = wordEdge(display.Row(nil, a.Y), a.X, -1), wordEdge(display.Row(nil, b.Y), b.X, 1)
	case byRow:
		a.X, b.X = 0, cols-1
	}
	s := selection{first: a, last: b}
	s.text = s.read(display)
	return s
}

// wordEdge returns the last column of the word at x, going by step. Paths and addresses count as one word.
func wordEdge(cells []uv.Cell, x, step int) int {
	inWord := func(x int) bool {
		return x >= 0 && x < len(cells) && !strings.ContainsFunc(cells[x].Content, func(r rune) bool {
			return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) && !strings.ContainsRune(`_-./\~:@#%+=?&`, r)
		})
	}
	for inWord(x) && inWord(x+step) {
		x += step
	}
	return x
}

func (s selection) span(y, cols int) (from, to int) {
	if to = cols; y == s.first.Y {
		from = s.first.X
	}
	if y == s.last.Y {
		to = min(s.last.X+1, cols)
	}
	return from, to
}

// columns returns what is selected of a row, from one column up to another.
func (s selection) columns(y, cols int) (from, to int) {
	if s.text == "" || y < s.first.Y || y > s.last.Y {
		return 0, 0
	}
	return s.span(y, cols)
}

// read returns what the cells hold now. The emulator does not note where it has wrapped a line, so a row
// that is full to its last column is taken to go on in the next.
func (s selection) read(display *grid.Display) string {
	cols, _ := display.Size()
	var text strings.Builder
	for y := s.first.Y; y <= s.last.Y; y++ {
		cells := display.Row(nil, y)
		from, to := s.span(y, cols)
		if from > 0 && from < len(cells) && cells[from].Width == 0 {
			from-- // the second half of a wide character
		}
		line := strings.ReplaceAll(textOf(cells[min(from, to, len(cells)):min(to, len(cells))]), "\u00a0", " ")
		if y < s.last.Y && wraps(cells, cols) {
			text.WriteString(line)
		} else if text.WriteString(strings.TrimRight(line, " ")); y < s.last.Y {
			text.WriteString("\n")
		}
	}
	return text.String()
}

// wraps is false for a row that ends in a blank or a drawn line, as those of boxes do.
func wraps(cells []uv.Cell, cols int) bool {
	return len(cells) == cols && !strings.ContainsFunc(cells[cols-1].Content, func(r rune) bool { return r == ' ' || '─' <= r && r <= '▟' })
}

var writtenAddress = regexp.MustCompile(`https?://[!#-;=?-\[\]-_a-z~]*[\w/=#%&+~-]`)

// addressAt returns the web or mail address that a cell links to or is part of, or nil.
// Any other kind could start a program.
func addressAt(display *grid.Display, at image.Point) *url.URL {
	cells := display.Row(nil, at.Y)
	if at.X >= len(cells) {
		return nil
	}
	if at.X > 0 && cells[at.X].Width == 0 {
		at.X--
	}
	found := cells[at.X].Link.URL
	if found == "" {
		found = writtenAt(display, at)
	}
	if address, err := url.Parse(found); err == nil && (address.Scheme == "http" || address.Scheme == "https" || address.Scheme == "mailto") {
		return address
	}
	return nil
}

// writtenAt finds an address in the text itself, also one that goes on over several rows.
func writtenAt(display *grid.Display, at image.Point) string {
	cols, rows := display.Size()
	line, offset := textOf(display.Row(nil, at.Y)), len(textOf(display.Row(nil, at.Y)[:at.X]))
	for y := at.Y - 1; y >= max(-display.History(), at.Y-rows) && wraps(display.Row(nil, y), cols); y-- {
		before := textOf(display.Row(nil, y))
		line, offset = before+line, len(before)+offset
	}
	for y := at.Y; y+1 < min(rows, at.Y+rows) && wraps(display.Row(nil, y), cols); y++ {
		line += textOf(display.Row(nil, y+1))
	}
	for _, found := range writtenAddress.FindAllStringIndex(line, -1) {
		if found[0] <= offset && offset < found[1] {
			return line[found[0]:found[1]]
		}
	}
	return ""
}
