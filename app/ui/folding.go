package ui

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"kaiwu/engine/api"
)

// Fyne 2.7 wraps the whole text again for each key, and takes seconds over one long line.
// Text beyond these sizes stands in the entry as a short marker, as it does in Claude's own box.
const (
	longestLine = 1500 // characters
	longestText = 16 << 10
)

func (e *Entry) fold(value string) string {
	marker := func(long string) string {
		args := api.Args{Name: fmt.Sprint(len(e.folded)/2 + 1), Count: utf8.RuneCountInString(long)}
		marker := "[" + e.screen.SayWith("long_text", args) + "]"
		e.folded = append(e.folded, marker, long)
		return marker
	}
	if len(value) > longestText {
		return marker(value)
	}
	lines := strings.Split(value, "\n")
	for i, line := range lines {
		if utf8.RuneCountInString(line) > longestLine {
			lines[i] = marker(line)
		}
	}
	return strings.Join(lines, "\n")
}

// mendMarkers keeps markers whole, or half of one would be sent in place of its text.
// Deleting a part of one deletes it all, and typing inside one is undone.
func (e *Entry) mendMarkers(now string) string {
	without := e.before
	for i := 0; i < len(e.folded); i += 2 {
		if !strings.Contains(now, e.folded[i]) {
			without = strings.Replace(without, e.folded[i], "", 1)
		}
	}
	damaged := func(marker string) bool { // one end of it is left
		return !strings.Contains(now, marker) && strings.Contains(e.before, marker) &&
			(strings.Count(now, "[") > strings.Count(without, "[") || strings.Count(now, "]") > strings.Count(without, "]"))
	}
	for i := 0; i < len(e.folded); i += 2 {
		if damaged(e.folded[i]) && len(now) < len(e.before) {
			return without
		} else if damaged(e.folded[i]) {
			return e.before
		}
	}
	return now
}

// foldingClipboard keeps markers inside the entry and long text outside it.
type foldingClipboard struct {
	fyne.Clipboard
	entry *Entry
}

func (c foldingClipboard) Content() string {
	return c.entry.fold(strings.ReplaceAll(c.Clipboard.Content(), "\r\n", "\n"))
}

func (c foldingClipboard) SetContent(content string) {
	c.Clipboard.SetContent(strings.NewReplacer(c.entry.folded...).Replace(content))
}
