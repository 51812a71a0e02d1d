package screen

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"kaiwu/engine/api"
	"kaiwu/internal/pattern"
)

// markers are cut to what is left of them at 20 columns.
var markers = []struct {
	words string
	mode  api.Mode
}{
	{"manual", api.ModeDefault},
	{"accept edits", api.ModeAcceptEdits},
	{"plan", api.ModePlan},
	{"bypass", api.ModeBypass},
	{"auto mode", api.ModeAuto},
	{"don't ask", api.ModeDontAsk},
}

// draftlessHints vanish as soon as the box holds anything, even a space.
var draftlessHints = []string{"? for shortcuts", "esc to interrupt", "← for agents"}

const vimInsert = "-- INSERT --"

var (
	effortHint   = pattern.Lazy(`(?:^| )\S (\w+) · /effort$`)
	effortHeader = pattern.Lazy(`^▝▜.* with (\w+) effort`)
)

// footer is what the rows under the box say:
//
//	the user's status line
//	-- INSERT -- ⏵⏵ auto mode on (shift+tab to cycle) · esc to interrupt      ● high · /effort
type footer struct {
	mode                     api.Mode
	vimInsert, noDraft, help bool
}

func readFooter(below rows) footer {
	var f footer
	for _, r := range below {
		text, insert := strings.CutPrefix(r.body(), vimInsert)
		text = strings.TrimSpace(text)
		f.vimInsert = f.vimInsert || insert
		f.help = f.help || strings.HasPrefix(text, "/ for")

		left, _, _ := strings.Cut(text, "  ")
		parts := strings.Split(left, " · ")
		// Claude's own row comes after the status line, and overrules whatever that imitates.
		if mode := modeOf(parts[0]); mode != "" || draftless(parts[0]) {
			// 2.1.200 has no marker for the default mode: the hint stands in its place.
			f.mode, f.noDraft = cmp.Or(mode, api.ModeDefault), slices.ContainsFunc(parts, draftless)
		}
	}
	return f
}

// MarksDefaultMode reports whether this version of Claude has a marker for every mode.
func MarksDefaultMode(version string) bool { return semver.Compare("v"+version, "v2.1.250") >= 0 }

func modeOf(marker string) api.Mode {
	symbol, words, _ := strings.Cut(marker, " ")
	if symbol != "⏸" && symbol != "⏵⏵" {
		return ""
	}
	for _, known := range markers {
		if strings.HasPrefix(words, known.words) {
			return known.mode
		}
	}
	return ""
}

func draftless(hint string) bool {
	if strings.HasSuffix(hint, " to interrupt") { // with whatever key the user has bound
		return true
	}
	start, cut := strings.CutSuffix(hint, "…")
	return slices.ContainsFunc(draftlessHints, func(whole string) bool {
		return hint == whole || cut && len(start) >= len("? for ") && strings.HasPrefix(whole, start)
	})
}

// effort reads the hint at the right edge, next to the box, or else the header.
func (f frame) effort(cols int) api.Effort {
	for _, r := range slices.Concat(f.above[max(len(f.above)-1, 0):], f.footer) {
		if strings.HasSuffix(r.text, "/effort") && r.width() >= cols-boxMargin {
			return effortIn(effortHint().FindStringSubmatch(r.text))
		}
	}
	// Only the full-screen layout, which reaches the last row, keeps its header up to date.
	if len(f.footer) == 0 || f.footer[len(f.footer)-1].blank() {
		return ""
	}
	if y := f.above.last(func(r row) bool { return strings.HasPrefix(r.text, "▝▜") }); y >= 0 {
		return effortIn(effortHeader().FindStringSubmatch(f.above[y].text))
	}
	return ""
}

func effortIn(match []string) api.Effort {
	if match == nil {
		return ""
	}
	return effortNamed(match[1])
}

func effortNamed(name string) api.Effort {
	if effort := api.Effort(strings.ToLower(name)); slices.Contains(api.Efforts, effort) {
		return effort
	}
	return ""
}

// queued looks for Claude's queue between the last reply and the box:
//
//	❯ text                                    or, before 2.1.358:    ❯ text
//	  ⎿  Queued · ctrl+x ctrl+s to send now
func (f frame) queued(colourless bool) bool {
	tail := f.above[f.above.last(row.reply)+1:]
	for y, r := range tail {
		if r.indent != promptWidth {
			continue
		}
		if strings.HasPrefix(r.body(), "❯ ") && r.startsFaint() {
			return true
		}
		banner := strings.HasPrefix(r.body(), "⎿  Queued") || strings.HasPrefix(r.body(), "ctrl+x ctrl+s to") // when narrow
		if banner && (r.faint() || colourless && tail[:y].last(row.outdented) >= 0) {
			return true
		}
	}
	return false
}

// waiting looks for the note that a dialog has stepped aside for the draft, and returns the rows above it, or all.
// A reply may end in the same words, but not in grey.
func (f frame) waiting(colourless bool) (dialog rows, found bool) {
	end := f.above.last(filled) + 1
	if len(f.above)-end > 1 {
		return f.above, false
	}
	for y := end - 1; y >= 0 && f.above[y].indent == promptWidth && (f.above[y].faint() || colourless); y-- {
		note := f.above[y:end].joined()
		if strings.HasPrefix(note, "Waiting for ") && strings.HasSuffix(note, "…") ||
			strings.HasPrefix(note, "Send or clear ") || strings.HasPrefix(note, "You can answer ") {
			return f.above[:y], true
		}
	}
	return f.above, false
}
