package scenarios

import (
	"fmt"
	"strings"
	"testing"

	"kaiwu/engine/api"
)

func TestCompatMessagesArriveOnceWholeAndInOrder(t *testing.T) {
	w := parallelWorld(t)
	s := w.Start()
	var messages []string
	for i := range 30 {
		var lines []string
		for line := range i%5 + 1 {
			lines = append(lines, fmt.Sprintf("第%d条消息的第%d行：请检查这段代码。", i+1, line+1))
		}
		messages = append(messages, strings.Join(lines, "\n"))
		s.Send(messages[i])
	}
	w.Expect(messages...)
	s.Idle()
	s.UserRows(messages...)
	s.Ask("that was all")
}

// longText has about this many bytes, in lines that all differ.
func longText(name string, bytes int) string {
	var text strings.Builder
	text.WriteString("head of " + name)
	for line := 0; text.Len() < bytes; line++ {
		fmt.Fprintf(&text, "\nline %d of a long message, with enough words in it to look like a paragraph of prose", line)
	}
	return text.String() + "\ntail of " + name
}

func TestLongMessagesArriveWhole(t *testing.T) {
	w, s, h := attached(t)

	t.Log("up to 32 KiB they are the user's own words, with nothing around them")
	s.Ask(longText("1 KB", 1_000))
	s.Ask(longText("20 KB", 20_000))

	t.Log("a larger one may be marked as pasted")
	large := longText("200 KB", 200_000)
	s.Send(large)
	contains(t, w.Take(1)[0], large)
	s.Idle()

	t.Log("in a small terminal the box scrolls")
	resize(w, s, h, 80, 24)
	s.Ask("开头" + strings.Repeat("天地玄黄宇宙洪", 38) + "结尾")
	s.Ask("that was all")
}

func TestCompatTextStaysText(t *testing.T) {
	w := parallelWorld(t)
	s := w.Start()
	claude := s.Show().PID
	for _, message := range []struct{ sent, arrives string }{
		{`ends in a backslash\`, `ends in a backslash\`},
		{"!touch ran", "!touch ran"},
		{"--help -x", "--help -x"},
		{"exit", "exit."},
		{":q", ":q."},
		{"@nobody is a name", "@nobody is a name"},
		{"/srv/notes.txt is a path", "/srv/notes.txt is a path"},
		{"a\ttab\r\nand CRLF", "a    tab\nand CRLF"},
		{"family 👨‍👩‍👧 $(touch ran) `touch ran`;", "family 👨‍👩‍👧 $(touch ran) `touch ran`;"},
	} {
		s.Send(message.sent)
		equal(t, "what the model got", strings.TrimSpace(w.Take(1)[0]), message.arrives)
		s.Idle()
	}

	t.Log("the sequence that ends a paste does not turn the rest into keys")
	s.Send("before\x1b[201~\r!touch ran\rafter")
	got := w.Take(1)[0]
	contains(t, got, "before", "!touch ran", "after")
	lacks(t, got, "\x1b")
	s.Idle()

	s.Ask("that was all")
	noFile(t, w, "ran")
	equal(t, "Claude's process", s.Show().PID, claude)
}

func TestUnknownCommandFailsVisiblyAndCanBeSentAsText(t *testing.T) {
	w := parallelWorld(t)
	s := w.Start()
	message := s.Send("/nosuchcommand is broken")
	hasProblem(t, s.Pending(message, api.Undelivered).Problem, api.UnknownCommand)
	w.ExpectNothing()

	s.Queue("text", message)
	contains(t, w.Take(1)[0], "/nosuchcommand is broken")
	before := s.Idle()

	t.Log("a command that Claude knows is run")
	s.Send("/clear")
	s.Await("a new conversation", func(now api.Session) bool { return now.ClaudeSession != before.ClaudeSession })
	s.Idle()
	s.Ask("that was all")
}
