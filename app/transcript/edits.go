package transcript

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/engine/api"
)

// An edit shows this much of its diff before it is unfolded.
const glimpsedLines, glimpsedBytes = 10, 1500

// edit is what a tool call does to a file.
type edit struct {
	diff           string
	added, removed int
}

type replacement struct {
	Old string `json:"old_string"`
	New string `json:"new_string"`
}

func editOf(tool api.Tool) (e edit, ok bool) {
	if tool.Name != "Edit" && tool.Name != "MultiEdit" && tool.Name != "Write" {
		return e, false
	}
	var call struct {
		replacement
		Content string
		Edits   []replacement
	}
	if json.Unmarshal([]byte(tool.Input), &call) != nil {
		return e, false
	}
	var out strings.Builder
	for _, change := range append(call.Edits, call.replacement, replacement{New: call.Content}) {
		if change.Old == change.New {
			continue
		}
		// Whole lines, and all of them: what Claude quotes around a change is its context.
		before, after := wholeLines(change.Old), wholeLines(change.New)
		unified, _ := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), shownLines) // the edits are its own
		for _, hunk := range unified.Hunks {
			if out.Len() > 0 {
				out.WriteString("@@\n")
			}
			for _, line := range hunk.Lines {
				out.WriteString(e.count(line.Kind) + line.Content)
			}
		}
	}
	e.diff = out.String()
	return e, e.diff != ""
}

func wholeLines(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

// count returns the sign of a line.
func (e *edit) count(kind udiff.OpKind) string {
	switch kind {
	case udiff.Insert:
		e.added++
		return "+ "
	case udiff.Delete:
		e.removed++
		return "- "
	}
	return "  "
}

func (e edit) tally() (spans []text.Span) {
	if e.added > 0 {
		spans = append(spans, text.Caption.In(theme.Success).Of(fmt.Sprintf("  +%d", e.added)))
	}
	if e.removed > 0 {
		spans = append(spans, text.Caption.In(theme.Danger).Of(fmt.Sprintf("  −%d", e.removed)))
	}
	return spans
}
