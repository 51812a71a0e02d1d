package screen

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"kaiwu/hosts/grid"
)

// row is one line of the screen. Claude indents every line of the conversation but its
// bullets, so what starts in column 0 is Claude's own and cannot be a quotation.
type row struct {
	spans  grid.Line
	text   string
	indent int
}

type rows []row

func rowsOf(g grid.Grid) rows {
	all := make(rows, len(g.Lines))
	for y, line := range g.Lines {
		text := line.Text()
		all[y] = row{spans: line, text: text, indent: len(text) - len(strings.TrimLeft(text, " "))}
	}
	return all
}

func (r row) blank() bool  { return r.text == "" }
func (r row) body() string { return r.text[r.indent:] }
func (r row) width() int   { return ansi.StringWidth(r.text) }

// rule reports a line from column 0, which may carry a label.
func (r row) rule() bool { return strings.HasPrefix(r.text, "─") && strings.HasSuffix(r.text, "─") }

// border reports the top of a dialog. A notification may overwrite all but the end of a picker's.
func (r row) border() bool {
	return r.rule() || strings.HasSuffix(r.text, "▔") && (r.indent < 2 || strings.HasPrefix(r.text, "▔"))
}

// divider reports a line inside a dialog.
func (r row) divider() bool { return !r.blank() && strings.Trim(r.text, " ─╌") == "" }

// reply reports the first row of a reply or tool call. The bullet differs on macOS.
func (r row) reply() bool {
	return strings.HasPrefix(r.text, "●") || strings.HasPrefix(r.text, "⏺")
}

// all reports whether the row has visible text and all of it passes test.
func (r row) all(test func(grid.Span) bool) bool {
	return !r.blank() && !slices.ContainsFunc(r.spans, func(s grid.Span) bool { return visible(s) && !test(s) })
}

func (r row) faint() bool { return r.all(faint) }
func (r row) bold() bool  { return r.all(func(s grid.Span) bool { return s.Bold }) }

func (r row) startsFaint() bool {
	first := slices.IndexFunc(r.spans, visible)
	return first >= 0 && faint(r.spans[first])
}

func (r row) endsFaint() bool {
	for _, span := range slices.Backward(r.spans) {
		if visible(span) {
			return faint(span)
		}
	}
	return false
}

func visible(s grid.Span) bool { return strings.TrimSpace(s.Text) != "" }

// faint is the style of Claude's hints: dim, or a grey that is neither the white nor the black of text.
func faint(s grid.Span) bool {
	red, green, blue := uint8(s.Color>>16), uint8(s.Color>>8), uint8(s.Color)
	return !s.Inverse && (s.Dim || red == green && green == blue && red >= 0x40 && red <= 0xc8)
}

func (all rows) colourless() bool {
	return !slices.ContainsFunc(all, func(r row) bool {
		return slices.ContainsFunc(r.spans, func(s grid.Span) bool { return s.Color != 0 })
	})
}

// last returns the index of the last row that passes test, or -1.
func (all rows) last(test func(row) bool) int {
	for y, r := range slices.Backward(all) {
		if test(r) {
			return y
		}
	}
	return -1
}

func filled(r row) bool { return !r.blank() }

// trimmed drops the blank rows at both ends.
func (all rows) trimmed() rows {
	return all[max(slices.IndexFunc(all, filled), 0) : all.last(filled)+1]
}

// lastParagraph splits off the rows after the last gap.
func (all rows) lastParagraph() (rest, paragraph rows) {
	all = all.trimmed()
	gap := all.last(row.blank)
	return all[:gap+1], all[gap+1:]
}

// joined returns rows that are one wrapped line.
func (all rows) joined() string {
	parts := make([]string, len(all))
	for y, r := range all {
		parts[y] = r.body()
	}
	return strings.Join(parts, " ")
}

// wraps reports whether next's first word had no room after a row that is used columns wide.
func wraps(used int, next string, room int) bool {
	word, _, _ := strings.Cut(next, " ")
	return used > 0 && next != "" && used+1+ansi.StringWidth(word) > room
}
