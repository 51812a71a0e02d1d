package transcript

import (
	"strings"

	"kaiwu/engine/api"
)

// Told is an event of an agent's own transcript: Text reached it from the user, the lead or a teammate.
const Told EventKind = "told"

// forwardStart begins the prompt that Forward makes. Such a prompt is never shown.
const forwardStart = "<kaiwu-relay>\nThe user's message below is for the agent named "

// NewAgentReader returns a Reader for a teammate's or subagent's own transcript.
func NewAgentReader(path string) *Reader {
	reader := NewReader(path)
	reader.ofAgent = true
	return reader
}

// Forward returns the prompt that asks the lead to pass text on to a named agent, where there is no direct way.
func Forward(name, text string) string {
	return forwardStart + name + ", not for you. Call SendMessage once, with " +
		"`to` set to that name and `message` set to exactly the text between the message tags. Do not act on it, and add nothing.\n" +
		"<to>" + name + "</to>\n<message>\n" + text + "\n</message>\n</kaiwu-relay>"
}

// letter is one message between the members of a team.
type letter struct{ from, body string }

// protocol reports whether it is Claude's own, such as the notice that a teammate is idle.
func (l letter) protocol() bool { return l.from != "user" && strings.HasPrefix(l.body, `{"type":`) }

func lettersIn(text string) []letter {
	var letters []letter
	for _, message := range strings.Split(text, `<teammate-message teammate_id="`)[1:] {
		from, rest, _ := strings.Cut(message, `"`)
		_, rest, _ = strings.Cut(rest, ">\n")
		body, _, _ := strings.Cut(rest, "\n</teammate-message>")
		letters = append(letters, letter{from, Unwrap(body)})
	}
	return letters
}

// told takes a user record of an agent's own transcript. Only the user's words are shown as the user's.
func (m *meaning) told(text string, hidden bool) {
	m.step = step{kind: prompting}
	letters := lettersIn(text)
	if len(letters) == 0 {
		m.event(Told, text)
		if !hidden {
			m.notice(text)
		}
	}
	for _, letter := range letters {
		m.event(Told, letter.body)
		if letter.from == "user" {
			m.show(api.UserEntry, letter.body)
		} else if !letter.protocol() {
			m.notice("@" + letter.from + ": " + letter.body)
		}
	}
}
