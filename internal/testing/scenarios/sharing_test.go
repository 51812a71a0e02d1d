package scenarios

import (
	"encoding/json"
	"strings"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/hosts"
	"kaiwu/internal/testing/claudetest"
)

func TestCompatAppAndTerminalShareOneConversation(t *testing.T) {
	w := parallelWorld(t)
	dir := w.Folder("shop")
	s := w.New(dir, "--name", "shop")

	t.Log("the first prompt waits for the trust question")
	trust := s.Request(api.TrustRequest)
	contains(t, trust.Detail, dir)
	s.Send("first, from the app")
	s.Try("wait").Exits(1)
	w.ExpectNothing()
	s.Answer(trust, api.Trust)
	w.Expect("first, from the app")
	s.Do("wait")

	t.Log("a terminal joins the same Claude")
	h := s.Attach()
	h.See("ECHO first, from the app")
	h.Submit("第二句，来自终端")
	w.Expect("第二句，来自终端")
	s.Entry(api.AssistantEntry, "ECHO 第二句，来自终端")
	s.Idle()
	equal(t, "the reply", w.Kaiwu("send", "shop", "third", "--wait"), "ECHO third")
	w.Expect("third")
	h.See("ECHO third")
	s.UserRows("first, from the app", "第二句，来自终端", "third")

	t.Log("the commands show it")
	contains(t, s.Do("screen"), "ECHO third")
	contains(t, s.Do("log"), "第二句，来自终端")
	contains(t, w.Kaiwu("ls"), s.ID, "shop")
	for line := range strings.Lines(s.Do("log", "--json")) {
		var entry api.Entry
		w.Check(json.Unmarshal([]byte(line), &entry))
		if entry.ID == "" || entry.Kind == "" || entry.Text == "" || entry.Time.IsZero() {
			t.Errorf("incomplete line of the log: %s", line)
		}
	}
	var fields map[string]json.RawMessage
	w.Check(json.Unmarshal([]byte(s.Do("show", "--json")), &fields))
	equal(t, "pending", string(fields["pending"]), "[]")
	equal(t, "requests", string(fields["requests"]), "[]")
	shown := s.Show()
	equal(t, "the folder", shown.Dir, dir)
	equal(t, "the host", shown.Host, w.Host)
	equal(t, "the first recipient", shown.Recipients[0].ID, api.Lead)

	t.Log("it goes on after the terminal has left, and after a stop")
	detach(h)
	equal(t, "attach's exit status", h.Exit(), 0)
	s.Ask("fourth")
	s.Do("stop")
	equal(t, "the state", s.Show().State, api.Stopped)
	s.Do("resume")
	s.Ask("fifth")
	s.UserRows("first, from the app", "第二句，来自终端", "third", "fourth", "fifth")
	equal(t, "the conversation", s.Show().ClaudeSession, shown.ClaudeSession)
}

func TestKaiwuClaudeStandsInForClaude(t *testing.T) {
	w := parallelWorld(t)
	w.Kaiwu("config", "set", "claude.terminal_host", w.Host)

	t.Log("calls with no TUI pass straight through")
	equal(t, "the version", w.Kaiwu("claude", "--version"), w.Run("", "claude", "--version").OK())
	equal(t, "the reply", w.Kaiwu("claude", "-p", "printed"), "ECHO printed")
	w.Expect("printed")
	w.Try("claude", "-p", "@fail 400").Exits(1)
	w.Expect("@fail 400")
	equal(t, "the number of sessions", len(w.Sessions()), 0)

	t.Log("anything else starts a session here, with Claude's own arguments, and attaches")
	h := w.Terminal("kaiwu", "claude", "--permission-mode", "plan", "--model", "sonnet", "an argument")
	w.Expect("an argument")
	contains(t, w.LastPrompt().Model, "sonnet")
	h.See("ECHO an argument")
	s := w.Session(w.Sessions()[0].ID)
	s.Mode(api.ModePlan)
	equal(t, "the folder", s.Idle().Dir, w.Project)
	s.Ask("from the app")
	h.See("ECHO from the app")

	t.Log("leaving Claude ends the command and the session")
	h.Submit("/exit")
	equal(t, "the exit status", h.Exit(), 0)
	equal(t, "the state", s.Ended().State, api.Stopped)
}

func TestKeysWorkThroughAttachAsInPlainClaude(t *testing.T) {
	w, s, h := attached(t)
	h.See(hosts.DetachKey)
	s.Ask("hello")
	before := s.Show()

	t.Log("Shift+Enter breaks the line and Ctrl+B moves back")
	submitTwoLines(w, h)
	h.See("ECHO one")
	s.Idle()

	t.Log("Shift+Tab changes the mode, in the app too")
	h.Press(claudetest.ShiftTab)
	s.Mode(api.ModeAcceptEdits)

	for name, key := range map[string]claudetest.Key{"Ctrl+Z": claudetest.Ctrl('Z'), "Left": claudetest.Left} {
		t.Logf("%s on an empty box leaves the session neither stuck nor forked", name)
		h.Press(key)
		s.Ask("sent after " + name)
		h.See("ECHO sent after " + name)
		h.Submit("typed after " + name)
		w.Expect("typed after " + name)
		h.See("ECHO typed after " + name)
	}
	after := s.Idle()
	equal(t, "the process", after.PID, before.PID)
	equal(t, "the conversation", after.ClaudeSession, before.ClaudeSession)

	t.Log("Claude follows the terminal's size")
	resize(w, s, h, 90, 30)

	t.Log("a second, larger terminal shares the box, and the first still sees it")
	second := w.Terminal("kaiwu", "attach")
	second.SeeClaude()
	second.Type("from the second")
	second.See("from the second")
	h.SeeBox("from the second")
}

// resize waits until Claude has drawn its box at the new width.
func resize(w *claudetest.World, s *claudetest.Session, h *claudetest.Human, cols, rows uint16) {
	h.Resize(cols, rows)
	rule := "\n" + strings.Repeat("─", int(cols)) + "\n"
	w.Eventually("the box at its new width", func() bool { return strings.Contains(s.Do("screen"), rule) })
}
