package scenarios

import (
	"path/filepath"
	"strings"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

// behindLaunchers makes claude.path a script that prints a banner and runs another, which runs Claude. Neither uses exec.
func behindLaunchers(w *claudetest.World) {
	outer, inner := filepath.Join(w.Bin, "outer"), filepath.Join(w.Bin, "inner")
	w.WriteFile(inner, "#!/bin/sh\nclaude \"$@\"\nexit $?\n")
	w.WriteFile(outer, "#!/bin/bash\necho 'Welcome to the company Claude'\n"+inner+" \"$@\"\nexit $?\n")
	w.Kaiwu("config", "set", "claude.path", outer)
}

func isClaudeItself(t *testing.T, s *claudetest.Session) {
	t.Helper()
	if command := s.Claude().CommandLine; !strings.HasPrefix(command, "claude ") {
		t.Fatalf("the session's process is %s", command)
	}
}

func TestClaudeBehindALauncherIsKnownInterruptedAndRestarted(t *testing.T) {
	contract(t, func(t *testing.T, w *claudetest.World) {
		behindLaunchers(w)
		s := w.Start()
		s.Work("slow")
		isClaudeItself(t, s)
		s.Do("interrupt")
		s.Notice(api.NoticeInterrupted)
		conversation := s.Idle().ClaudeSession
		s.Do("restart")
		s.Ask("again")
		equal(t, "the conversation", s.Show().ClaudeSession, conversation)
	})
}

func TestClaudeBehindALauncherGetsTheTimeToEndInOrder(t *testing.T) {
	onRuntimes(t, func(t *testing.T, w *claudetest.World) {
		behindLaunchers(w)
		w.User.ClaudeSettings(`{"hooks":{"SessionEnd":[{"hooks":[{"type":"command","command":"sleep 0.7; touch ended","timeout":10}]}]}}`)
		s := w.Start()
		s.Ask("hello")
		s.Do("stop")
		hasFile(t, w, "ended")
	}, api.Terminal, api.SDK)
}

func TestEscapeDuringASlowHookIsSeenBehindALauncher(t *testing.T) {
	w := parallelWorld(t)
	behindLaunchers(w)
	w.User.ClaudeSettings(`{"hooks":{"UserPromptSubmit":[{"hooks":[{"type":"command","command":"touch hooked; sleep 50"}]}]}}`)
	s := w.Start()
	w.Kaiwu("engine", "stop")
	isClaudeItself(t, s)
	h := s.Attach()
	h.Draft("never mind")
	h.Press(claudetest.Enter)
	s.State(api.Busy)
	w.Eventually("the hook to run", func() bool { return w.Exists("hooked") })
	h.Press(claudetest.Esc)
	s.State(api.Idle)
	w.ExpectNothing()
}

func TestTeammateOfAClaudeBehindALauncherIsReached(t *testing.T) {
	w := parallelWorld(t)
	behindLaunchers(w)
	w.Kaiwu("config", "set", "claude.agent_teams", "true")
	s := w.Start()
	startTeammates(t, w, s, "alpha")
	reaches(t, w, s, "alpha", "你好", "alpha")
}

func TestNextClaudeThatALauncherStartsIsFollowed(t *testing.T) {
	w := parallelWorld(t)
	wrapClaude(w, `claude "$@"; claude "$@" --continue; exit $?`)
	s := w.Start()
	s.Ask("before")
	first := s.Show()
	w.Check(s.Claude().Terminate())
	s.Await("the second Claude", func(now api.Session) bool { return now.PID != first.PID })
	s.Ask("after")
	isClaudeItself(t, s)
	s.UserRows("before", "after")
}

func TestSessionGoesOnWhenClaudeStartsItselfAgainForAnotherRenderer(t *testing.T) {
	w := parallelWorld(t)
	w.Kaiwu("config", "set", "claude.agent_teams", "true")
	s := w.Start()
	h := s.Attach()
	s.Ask("before")
	conversation := s.Show().ClaudeSession

	h.Press(claudetest.Paste("/tui default"))
	h.See("/tui default")
	h.Press(claudetest.Enter)
	s.Ask("after")
	h.See("classic renderer")
	s.UserRows("before", "after")
	equal(t, "the conversation", s.Show().ClaudeSession, conversation)
	s.Answer(askToTouch(s, "asked"), api.Deny)
	s.Idle()

	startTeammates(t, w, s, "alpha")
	reaches(t, w, s, "alpha", "你好", "alpha")
}
