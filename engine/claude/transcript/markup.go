package transcript

import (
	"html"
	"strings"
)

// Unwrap removes the tags, and the line breaks around them, that Claude adds to a large paste.
func Unwrap(text string) string {
	const opening = `<pasted_content id="`
	var plain strings.Builder
	for {
		before, rest, _ := strings.Cut(text, opening)
		id, rest, _ := strings.Cut(rest, "\">\n")
		pasted, after, closed := strings.Cut(rest, "\n</pasted_content id=\""+id+`">`)
		if !closed {
			return plain.String() + text
		}
		plain.WriteString(strings.TrimSuffix(strings.TrimSuffix(before, "\n"), "\n"))
		plain.WriteString(pasted)
		text = strings.TrimPrefix(strings.TrimPrefix(after, "\n"), "\n")
	}
}

// element returns what stands between <name> and </name>.
func element(text, name string) string {
	_, rest, _ := strings.Cut(text, "<"+name+">")
	inner, _, _ := strings.Cut(rest, "</"+name+">")
	return inner
}

// commandOf returns the slash or shell command that text records, as it was typed.
func commandOf(text string) string {
	switch {
	case strings.HasPrefix(text, "<bash-input>"):
		return "!" + Unwrap(element(text, "bash-input"))
	case strings.HasPrefix(text, "<command-name>"), strings.HasPrefix(text, "<command-message>"):
		return strings.TrimSpace(element(text, "command-name") + " " + Unwrap(element(text, "command-args")))
	}
	return ""
}

// outputOf returns what a command printed, if text records that.
func outputOf(text string) (output string, found bool) {
	both := func(prefix string) string {
		return strings.TrimRight(element(text, prefix+"out"), "\n") + "\n" + element(text, prefix+"err")
	}
	switch {
	case strings.HasPrefix(text, "<bash-std"):
		return html.UnescapeString(both("bash-std")), true
	case strings.HasPrefix(text, "<local-command-std"):
		return both("local-command-std"), true
	}
	return "", false
}

// fromAgent recognises a task's or teammate's message where the record does not name its origin.
func fromAgent(text string) bool {
	return strings.HasPrefix(text, "<task-notification>") || strings.HasPrefix(text, "<teammate-message") ||
		strings.HasPrefix(text, "Another Claude session sent a message")
}

// agentNews returns the part of a task's or teammate's message that is worth showing.
func agentNews(text string) string {
	if strings.HasPrefix(text, "<task-notification>") {
		return html.UnescapeString(element(text, "summary"))
	}
	var news []string
	for _, letter := range lettersIn(text) {
		if !letter.protocol() {
			news = append(news, "@"+letter.from+": "+letter.body)
		}
	}
	return strings.Join(news, "\n")
}
