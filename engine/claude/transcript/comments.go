package transcript

import (
	"strconv"
	"strings"

	"kaiwu/engine/api"
)

// CommentsText returns review comments as the model gets them, or "" for none.
func CommentsText(comments []api.Comment) string {
	if len(comments) == 0 {
		return ""
	}
	var text strings.Builder
	text.WriteString("Review comments on the current changes. Paths are from the root of the repository.\n")
	for i, c := range comments {
		text.WriteString("\n" + strconv.Itoa(i+1) + ". " + c.Place())
		if c.Removed {
			text.WriteString(" (removed by the change; numbered as before it)")
		} else if c.Outdated {
			text.WriteString(" (changed since the comment was written; shown and numbered as it was)")
		}
		fence := Backticks(c.Snippet, 3)
		text.WriteString("\n" + fence + "\n" + c.Snippet + "\n" + fence + "\n" + c.Text + "\n")
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// Backticks returns at least that many backticks, and more than text has in a row, to quote it in Markdown.
func Backticks(text string, least int) string {
	run := 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}
