package transcript

import (
	"html"
	"strings"

	"kaiwu/internal/pattern"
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

// isBuiltIn tells the record of one of Claude's own commands from that of a skill, which begins a turn.
func isBuiltIn(text string) bool { return strings.HasPrefix(text, "<command-name>") }

var contextTag = pattern.Lazy(`^<(ide_\w+|system-reminder)>`)

// withoutContext returns a prompt without what an editor or Claude has put before and after the user's words.
func withoutContext(text string) string {
	for {
		tag := contextTag().FindStringSubmatch(strings.TrimSpace(text))
		if tag == nil {
			break
		}
		_, rest, closed := strings.Cut(text, "</"+tag[1]+">")
		if !closed {
			break
		}
		text = strings.TrimSpace(rest)
	}
	for {
		trimmed := strings.TrimSpace(text)
		if !strings.HasSuffix(trimmed, ">") {
			return text
		}
		opening := "<" + strings.TrimPrefix(trimmed[max(0, strings.LastIndex(trimmed, "</")):], "</")
		at := strings.LastIndex(trimmed, opening)
		if at <= 0 || !contextTag().MatchString(opening) {
			return text
		}
		text = strings.TrimSpace(trimmed[:at])
	}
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

// fromAgent recognises a message of a task, a teammate, another session or a channel, where the record does not name its origin.
func fromAgent(text string) bool {
	return strings.HasPrefix(text, "<task-notification>") || strings.HasPrefix(text, "<teammate-message") ||
		strings.HasPrefix(text, "<cross-session-message ") || strings.HasPrefix(text, "<channel source=") ||
		strings.HasPrefix(text, "Another Claude session sent a message")
}

// outsideLetter matches the sender and text of a prompt from another session or from a channel.
var outsideLetter = pattern.Lazy(`(?s)<(?:cross-session-message [^>]*from-name|channel source)="([^"]*)"[^>]*>(.*)</(?:cross-session-message|channel)>`)

// agentNews returns the part of a task's or teammate's message that is worth showing.
func agentNews(text string) string {
	if strings.HasPrefix(text, "<task-notification>") {
		return html.UnescapeString(element(text, "summary"))
	}
	if letter := outsideLetter().FindStringSubmatch(text); letter != nil {
		return "@" + letter[1] + ": " + strings.TrimSpace(letter[2])
	}
	var news []string
	for _, letter := range lettersIn(text) {
		if !letter.protocol() {
			news = append(news, "@"+letter.from+": "+letter.body)
		}
	}
	return strings.Join(news, "\n")
}
