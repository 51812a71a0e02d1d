package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

// paneRounds is few, to keep `make test` short. `make test-pane` runs 100 on each host.
var paneRounds = flag.Int("rounds", 5, "how often a send races the typing in the pane")

func (s *screen) awaitOnClaudesScreen(session *claudetest.Session, words string) {
	s.t.Helper()
	s.Eventually(fmt.Sprintf("%q on Claude's screen", words), func() bool { return strings.Contains(session.Do("screen"), words) })
}

// leaveScreen presses Esc until the screen has gone: Claude drops the keys that come just after one opens.
func (s *screen) leaveScreen(session *claudetest.Session) {
	s.t.Helper()
	s.Eventually("Claude's screen to close", func() bool {
		if len(session.Show().Requests) == 0 {
			return true
		}
		s.xdotool("key", "Escape", "sleep", "0.7") // two in quick succession would open the list of rewinds
		return false
	})
	session.Idle()
}

func TestThePaneIsOneMoreTerminalOnTheSameClaude(t *testing.T) {
	s := newScreen(t)
	session := s.Start()
	s.WriteFile(filepath.Join(s.KaiwuHome().Data, "desktop-state.json"), "{}")
	s.Background(install(s))
	s.awaitFront("--name", "^Kaiwu$")

	t.Log("keys that follow Ctrl+Shift+T at once arrive, and Shift+Enter breaks the line")
	s.xdotool("key", "ctrl+shift+t", "type", "first")
	s.awaitOnClaudesScreen(session, "first")
	s.xdotool("key", "shift+Return", "sleep", "0.1", "type", "second junk")
	s.xdotool("key", "ctrl+w", "BackSpace")
	s.Eventually("Ctrl+W to take a word", func() bool { return strings.Contains(session.Do("screen"), "second\n") })
	s.xdotool("key", "Return")
	s.Expect("first\nsecond")
	session.Idle()

	t.Log("sends race the typing")
	dice := rand.New(rand.NewPCG(1, 2))
	for round := range *paneRounds {
		sent, typed := fmt.Sprint("APP MESSAGE ", round), fmt.Sprint("keys of round ", round)
		send := make(chan claudetest.Result, 1)
		time.AfterFunc(time.Duration(dice.IntN(100))*time.Millisecond, func() { send <- session.Try("send", sent) })
		s.xdotool("sleep", "0.03", "type", "--delay", fmt.Sprint(2+dice.IntN(24)), typed)
		(<-send).OK()
		s.awaitOnClaudesScreen(session, "❯\u00a0"+typed)
		s.xdotool("key", "Return")
		if got := slices.Sorted(slices.Values(s.Take(2))); !slices.Equal(got, []string{sent, typed}) {
			t.Fatalf("round %d: the model got %q", round, got)
		}
		session.Idle()
	}

	t.Log("a setting is changed in /config, with the engine killed under the pane")
	s.typeLine("/config")
	s.awaitOnClaudesScreen(session, "Auto-compact")
	s.Check(s.Engine().Kill())
	s.xdotool("sleep", "1", "type", "Auto-compact")
	s.awaitOnClaudesScreen(session, "⌕ Auto-compact")
	s.xdotool("key", "Return", "sleep", "0.3", "key", "space")
	s.Eventually("the setting to be stored", func() bool {
		return s.Run("", "grep", "-rq", `"autoCompactEnabled": *false`, s.Home).Status == 0
	})
	s.leaveScreen(session)

	t.Log("/mcp is opened and left")
	s.typeLine("/mcp")
	session.Await("the screen", func(now api.Session) bool { return len(now.Requests) > 0 })
	s.leaveScreen(session)

	t.Log("vim runs in the shell tab, and goes on while the pane is closed")
	s.xdotool("key", "ctrl+shift+g")
	s.typeLine("vim -u NONE -N -c 'set backspace=start' note.txt")
	s.Eventually("vim", func() bool { return s.Exists(".note.txt.swp") })
	s.xdotool("type", "ione two")
	s.xdotool("key", "Left", "Left", "Left", "ctrl+w", "ctrl+shift+t", "ctrl+shift+t")
	s.xdotool("type", "kept ")
	s.xdotool("key", "Escape", "sleep", "0.2")
	s.typeLine(":wq")
	s.Eventually("vim to save", func() bool { return s.Exists("note.txt") && !s.Exists(".note.txt.swp") })
	if got := s.ReadFile(s.Path("note.txt")); got != "kept two\n" {
		t.Errorf("vim wrote %q", got)
	}

	t.Log("closing the pane gives the composer the keyboard")
	s.xdotool("key", "ctrl+shift+t")
	s.typeLine("from the composer")
	s.Expect("from the composer")
}
