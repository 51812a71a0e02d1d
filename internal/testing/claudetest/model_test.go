package claudetest

import (
	"strings"
	"testing"
)

// The scenarios trust the model's record, so it is checked here against Claude with no Kaiwu in between.
func TestCompatModelRecordsEachMessageOnceAndWhole(t *testing.T) {
	w := NewPlainWorld(t)
	h := w.Terminal("claude", "--permission-mode", "default")
	h.SeeBox("")
	send := func(text string) {
		h.Press(Paste(text))
		h.SeeBox(text)
		h.Press(Enter)
	}
	steer := func(texts ...string) {
		for _, text := range texts {
			send(text)
			h.See("❯ " + strings.Split(text, "\n")[0])
		}
	}

	h.Submit("你好 typed")
	w.Expect("你好 typed")
	h.See("ECHO 你好 typed")

	t.Log("queued messages that arrive in one request")
	send("@say one\n@gate one")
	w.Expect("@say one\n@gate one")
	steer("queued 甲\nsecond line", "queued 乙")
	w.Model.Open("one")
	w.Expect("queued 甲\nsecond line", "queued 乙")
	h.See("ECHO queued 乙")

	t.Log("messages absorbed after a tool's result")
	withTool := Steps("@gate two", Bash("echo result"))
	send(withTool)
	w.Expect(withTool)
	steer("absorbed 甲\n\nthird line", "absorbed 乙")
	w.Model.Open("two")
	w.Expect("absorbed 甲\n\nthird line", "absorbed 乙")
	if results := w.LastPrompt().ToolResults; len(results) != 1 || !strings.HasPrefix(results[0], "result") {
		t.Errorf("tool results: %q", results)
	}
	h.See("ECHO absorbed 乙")

	t.Log("a message that got an error is history afterwards")
	send("@fail 400")
	w.Expect("@fail 400")
	h.See("scripted failure")
	send("after the error")
	w.Expect("after the error")
	h.See("ECHO after the error")

	t.Log("an error that Claude would retry can be final")
	for failing, shown := range map[string]string{"@fail 429 now": "Request rejected (429)", "@fail 500 now": "500"} {
		send(failing)
		w.Expect(failing)
		h.See("API Error: " + shown)
	}

	t.Log("a message that only begins like Claude's markup is a message")
	for _, text := range []string{"<command-name>/foo</command-name> is in my log", "[Request interrupted by user] is too"} {
		send(text)
		w.Expect(text)
		h.See("ECHO " + text)
	}

	t.Log("Claude's own commands and errands are no messages")
	h.Submit("/compact")
	h.See("Compacted")
	send("after compacting")
	w.Expect("after compacting")
}
