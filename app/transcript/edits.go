package transcript

import (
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

// editOf returns the diff of a call, if the call changes a file.
func editOf(tool api.Tool) (e edit, ok bool) {
	if tool.Kind != api.EditTool || tool.Before == tool.After {
		return e, false
	}
	// Every unchanged line is kept, because Claude quotes only as much around a change as a reader needs.
	before, after := wholeLines(tool.Before), wholeLines(tool.After)
	unified, _ := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), shownLines) // it fails only for edits of another text
	var out strings.Builder
	for i, hunk := range unified.Hunks {
		if i > 0 {
			out.WriteString("@@\n")
		}
		for _, line := range hunk.Lines {
			out.WriteString(e.count(line.Kind) + line.Content)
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

// count adds a line to the totals, and returns the sign that goes before it.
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
