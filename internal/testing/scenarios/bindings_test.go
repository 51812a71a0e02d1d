package scenarios

import (
	"os"
	"strings"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

func chatBindings(entries string) string {
	return `{"bindings": [{"context": "Chat", "bindings": {` + entries + `}}]}`
}

// Nearly every key that Kaiwu would press by default does something else here, or nothing.
const movedKeys = `{"bindings": [
  {"context": "Chat", "bindings": {
    "escape": null, "Ctrl+Q": "chat:cancel",
    "enter": "chat:newline", "ctrl+x enter": null, "alt+enter": "chat:submit",
    "shift+tab": null, "ctrl+x m": "chat:cycleMode",
    "meta+p": "chat:stash", "opt+m": "chat:modelPicker",
    "up": "chat:newline", "ctrl+p": "history:previous",
    "ctrl+u": "chat:stash", "ctrl+a": "chat:newline", "ctrl+e": "chat:newline", "ctrl+f": "chat:newline",
    "left": "chat:newline", "end": "chat:newline", "ctrl+shift+h": "chat:newline"}},
  {"context": "Global", "bindings": {"ctrl+k ctrl+t": "app:toggleTodos"}},
  {"context": "Select", "bindings": {
    "down": null, "up": null,
    "enter": null, "ctrl+y": "select:accept", "escape": null, "ctrl+g": "select:cancel"}},
  {"context": "Confirmation", "bindings": {"down": null, "up": null, "enter": null, "ctrl+y": "confirm:yes"}},
  {"context": "ModelPicker", "bindings": {
    "s": null, "x": "modelPicker:thisSessionOnly", "right": null, "l": "modelPicker:increaseEffort"}}
]}`

func TestEveryKeyFollowsTheUsersBindings(t *testing.T) {
	w := parallelWorld(t)
	w.WriteFile(w.ClaudeBindingsFile(), "\ufeff"+strings.ReplaceAll(movedKeys, "\n", "\r\n"))
	s := w.New(w.Folder("new"))
	s.Answer(s.Request(api.TrustRequest), string(api.Trust))
	equal(t, "the problem", s.Idle().Problem, nil)
	h := s.Attach()

	t.Log("a key of the user's makes Kaiwu probe the box")
	h.Draft("x")
	h.Press(claudetest.Backspace)
	h.SeeBox("")
	s.Ask("two\nlines")

	s.Work("first")
	s.Do("interrupt")
	s.Idle()

	t.Log("an interrupting message goes before a queued one")
	s.Work("second")
	s.Pending(s.Send("steered"), api.Queued)
	s.Send("urgent", "--delivery", "interrupt")
	w.Expect("urgent", "steered")
	s.Idle()

	s.Do("set", "--mode", "plan")
	h.See("plan mode on")
	s.Do("set", "--model", "sonnet", "--effort", "high")
	s.Ask("which model?")
	contains(t, w.LastPrompt().Model, "sonnet")
	equal(t, "the effort", w.LastPrompt().Effort, "high")

	h.Press(claudetest.Paste("my\ndraft"))
	h.SeeBox("my\ndraft")
	s.Held(s.Send("behind it"), api.ForDraft)
	s.Do("clear-draft", "--yes")
	w.Expect("behind it")
	equal(t, "the copy", s.Idle().SavedDraft, "my\ndraft")
	h.SeeBox("")
}

func TestBindingsAreFollowedAsTheyAreEdited(t *testing.T) {
	w := parallelWorld(t)
	w.User.ClaudeSettings(`{"editorMode":"vim"}`) // where Esc has to leave INSERT before any key interrupts
	s := w.Start()
	h := s.Attach()
	problem := func(code api.Code) {
		t.Helper()
		s.Await("the problem "+string(code), func(now api.Session) bool { return now.Problem != nil && now.Problem.Code == code })
	}
	s.Work("first")
	w.WriteFile(w.ClaudeBindingsFile(), chatBindings(`"escape": null, "ctrl+q": "chat:cancel"`))
	s.Do("interrupt")
	s.Idle()

	t.Log("with no key for an action, the cause is named and the message is kept")
	s.Work("second")
	w.WriteFile(w.ClaudeBindingsFile(), chatBindings(`"escape": null, "enter": null, "ctrl+x enter": null, "shift+tab": null`))
	s.Try("interrupt").Exits(1, w.ClaudeBindingsFile(), "chat:cancel")
	contains(t, s.Do("screen"), "-- INSERT --")
	w.Model.Open("second")
	s.Idle()
	s.Try("set", "--mode", "plan").Exits(1, w.ClaudeBindingsFile(), "chat:cycleMode")
	kept := s.Send("kept")
	equal(t, "the action without a key", s.Pending(kept, api.Undelivered).Problem.Args.Value, "chat:submit")
	h.SeeBox("")

	t.Log("Claude ignores all of a broken file")
	w.WriteFile(w.ClaudeBindingsFile(), chatBindings(`"escape": null, "ctrl+q": "chat:cancel",`))
	problem("keys.not_json")
	s.Queue("retry", kept)
	w.Expect("kept")
	s.Idle()
	s.Work("third")
	s.Do("interrupt")
	s.Idle()

	w.Check(os.Remove(w.ClaudeBindingsFile()))
	s.Await("no problem", func(now api.Session) bool { return now.Problem == nil })
}

// Claude's card about a blocked command takes Ctrl+X Y and Ctrl+X O. Here such chords change the mode instead, which shows.
func TestNoKeyCompletesAChordThatTheUserBegan(t *testing.T) {
	w := parallelWorld(t)
	var entries []string
	for _, key := range []string{"y", "o", "ctrl+k", "ctrl+u", "ctrl+e", "ctrl+a"} {
		entries = append(entries, `"ctrl+x `+key+`": "chat:cycleMode"`)
	}
	w.WriteFile(w.ClaudeBindingsFile(), chatBindings(strings.Join(entries, ",")))
	s := w.Start()
	h := s.Attach()
	for _, text := range []string{"y", "o"} {
		h.Press(claudetest.Ctrl('X'))
		s.Ask(text)
	}
	h.Draft("mine")
	h.Press(claudetest.Ctrl('X'))
	s.Held(s.Send("behind it"), api.ForDraft)
	s.Do("clear-draft", "--yes")
	w.Expect("behind it")
	equal(t, "the copy", s.Idle().SavedDraft, "mine")
	equal(t, "the mode", s.Show().Mode, api.ModeDefault)

	t.Log("the user's own chord does work")
	h.Press(claudetest.Ctrl('X'), "y")
	s.Mode(api.ModeAcceptEdits)
}
