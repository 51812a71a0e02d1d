package screen

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"kaiwu/hosts/grid"
	"kaiwu/internal/pattern"
)

// The prompts end in a no-break space. Look-alikes, such as the agents view's, have a plain one.
const (
	prompt      = "❯\u00a0"
	shellPrompt = "!\u00a0"
	promptWidth = 2
	// boxMargin is how many columns a draft's row cannot use.
	boxMargin = 4
	// leastWindow is how many rows of a draft Claude draws before it scrolls, however low the screen is.
	leastWindow = 3
)

var chip = pattern.Lazy(`\[(\.\.\.)?(Pasted|Truncated)\s+text\s+#\d+|\[Image\s+#\d+`)

// frame is the screen cut at the rules of an input box:
//
//	above
//	─── ↑ 18 more ──── name ─
//	❯ inside
//	  inside
//	─────────────────────────
//	  footer
type frame struct {
	above, inside, footer rows
	// top is blank if a long draft has pushed it off the screen, as in Claude Code 2.1.200.
	// bottom is blank if a low screen has cut it off.
	top, bottom row
	// first is the screen row of inside[0].
	first int
}

func (r row) prompted() bool {
	return strings.HasPrefix(r.text, prompt) || strings.HasPrefix(r.text, shellPrompt)
}

func (r row) outdented() bool { return !r.blank() && r.indent < promptWidth }

// frameAround returns the box that row y is inside of.
func frameAround(all rows, y int) (frame, bool) {
	if y < 0 || y >= len(all) {
		return frame{}, false
	}
	first := all[:y+1].last(row.outdented)
	if first < 0 || !all[first].prompted() {
		first++
	}
	below := slices.IndexFunc(all[y+1:], row.outdented)
	if first > y {
		return frame{}, false
	}
	f := frame{inside: all[first:], first: first}
	if end := y + 1 + below; below >= 0 {
		f.inside, f.bottom, f.footer = all[first:end], all[end], all[end+1:]
	}
	if first > 0 {
		f.above, f.top = all[:first-1], all[first-1]
	}
	topped := f.top.rule() && (f.inside[0].prompted() || strings.Contains(f.top.text, "↑"))
	if f.clipped() {
		return f, topped && len(f.inside) <= leastWindow
	}
	// The live box is the lowest thing on the screen. A status line, which may hold anything, is indented.
	lowest := !slices.ContainsFunc(f.footer, func(r row) bool { return r.border() || r.prompted() })
	return f, (first == 0 || topped) && f.bottom.rule() && lowest
}

func (f frame) clipped() bool { return f.bottom.blank() }

// leads reports whether the box is the lead's. In another agent's view the top rule names that agent, but a
// subagent's description looks like a session's name there, so the list of agents under the footer decides.
func (f frame) leads(g grid.Grid) bool {
	for _, r := range f.footer {
		if words := strings.Fields(strings.TrimPrefix(r.body(), "❯")); len(words) >= 2 && words[1] == "main" {
			switch words[0] {
			case "◯":
				return false
			case "●", "⏺":
				return true
			}
		}
	}
	addressed := strings.HasPrefix(f.inside[0].text, prompt+"Message @") && (f.inside[0].endsFaint() || f.mayShowPlainGhost(g))
	return !addressed && !strings.Contains(f.top.text, "─ @")
}

// mayShowPlainGhost reports whether the text in the box could be ghost text, though it is not faint.
func (f frame) mayShowPlainGhost(g grid.Grid) bool {
	return g.Redrawn && g.CursorY == f.first && g.CursorX == promptWidth && strings.HasPrefix(f.inside[0].text, prompt)
}

// box reads the draft. noDraft says that the footer shows a hint that any draft hides.
func (f frame) box(g grid.Grid, noDraft, colourless bool) *Box {
	box := &Box{
		Content:   Draft,
		Shell:     strings.HasPrefix(f.inside[0].text, shellPrompt),
		Clipped:   f.clipped(),
		CursorRow: g.CursorY - f.first,
		CursorCol: g.CursorX - promptWidth,
	}
	lines, ghost := f.typed(box.CursorRow, g.CursorX)
	scrolled := f.top.blank() || strings.Contains(f.top.text, " ↑ ") || strings.Contains(f.bottom.text, " ↓ ")

	if box.CursorRow == 0 && box.CursorCol == 0 && len(lines) == 1 && !box.Shell && !scrolled {
		switch {
		case lines[0] == "" && (ghost || noDraft), colourless && noDraft:
			return &Box{Content: Empty}
		case lines[0] == "":
			return &Box{Content: Blank}
		}
	}
	box.Text = rejoin(lines, g.Cols-boxMargin)
	box.Chip = strings.Contains(box.Text, "#") && chip().MatchString(box.Text)
	// Ghost text is one line, which may wrap.
	if f.mayShowPlainGhost(g) && !scrolled && !box.Chip && !strings.Contains(box.Text, "\n") {
		if noDraft {
			return &Box{Content: Empty}
		}
		return &Box{Content: Blank, Unclear: box.Text}
	}
	// Claude Code 2.1.250 scrolls a draft with no label, once the box has reached this height.
	tallest := len(f.inside) == max(leastWindow, len(g.Lines)/2-5)
	box.Partial = scrolled || tallest || box.Chip
	if box.Shell {
		box.Text = "!" + box.Text
	}
	return box
}

// typed returns the text of each row without the prompt, and whether ghost text was left out.
func (f frame) typed(caretRow, caretX int) (lines []string, ghost bool) {
	inside := f.inside
	end := inside[caretRow].width()
	// Ghost text always comes last, and may wrap.
	if from, found := ghostFrom(inside[caretRow], caretX); found &&
		!slices.ContainsFunc(inside[caretRow+1:], func(r row) bool { return !r.faint() }) {
		inside, end, ghost = inside[:caretRow+1], from, true
	}
	for y, r := range inside {
		text := r.text
		if y == caretRow {
			text = strings.TrimRight(ansi.Truncate(text, end, ""), " ")
			text += strings.Repeat(" ", max(caretX-ansi.StringWidth(text), 0))
		}
		lines = append(lines, ansi.TruncateLeft(text, promptWidth, ""))
	}
	return lines, ghost
}

// ghostFrom returns the column at which a placeholder, suggestion or argument hint begins.
func ghostFrom(r row, caretX int) (from int, found bool) {
	var x int
	var solid grid.Span // the last span before the ghost
	var ghost string
	for _, span := range r.spans {
		x += span.Width
		switch {
		case span.Inverse || visible(span) && !faint(span):
			solid, from, ghost = span, x, ""
		case x > promptWidth:
			ghost += strings.TrimPrefix(span.Text, prompt)
		}
	}
	ghost = strings.TrimSpace(ghost)
	// The caret's cell is drawn plainly even when it holds the ghost's first letter. It never holds an argument hint's.
	if solid.Inverse && from-solid.Width == caretX && strings.IndexAny(ghost, "[<") != 0 {
		from = caretX
	}
	return max(from, caretX), ghost != ""
}

// rejoin undoes the wrapping of rows that are room columns wide. Claude wraps at a space, and cuts only a
// word that is longer than a row, which is what Chinese text is to it.
func rejoin(lines []string, room int) string {
	var text strings.Builder
	for y, line := range lines {
		if y > 0 {
			text.WriteString(separator(lines[y-1], line, room))
		}
		text.WriteString(line)
	}
	return text.String()
}

func separator(line, next string, room int) string {
	used := ansi.StringWidth(line)
	if !wraps(used, next, room) {
		return "\n"
	}
	_, letter := ansi.FirstGraphemeCluster(next, ansi.GraphemeWidth)
	lastWord := line[strings.LastIndexByte(line, ' ')+1:]
	nextWord, _, _ := strings.Cut(next, " ")
	cut := used+letter > room && ansi.StringWidth(lastWord+nextWord) > room
	switch {
	case cut, next[0] == ' ', lastWord == "":
		return ""
	case ansi.StringWidth(nextWord) >= room-1, letter > 1 && ansi.StringWidth(lastWord) > utf8.RuneCountInString(lastWord):
		return "\n" // likelier than a space, before a word that fills a row or within Chinese
	}
	return " "
}
