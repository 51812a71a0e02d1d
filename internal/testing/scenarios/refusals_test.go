package scenarios

import (
	"os"
	"path/filepath"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/transcript"
	"kaiwu/internal/testing/claudetest"
)

// takeTranscript removes a session's transcript, and returns what puts it back.
func takeTranscript(w *claudetest.World, s *claudetest.Session) (path string, putBack func()) {
	path = transcript.Find(filepath.Join(w.Home, ".claude"), s.Show().ClaudeSession)
	aside := filepath.Join(w.Root, "aside.jsonl")
	w.Check(os.Rename(path, aside))
	return path, func() { w.Check(os.Rename(aside, path)) }
}

func TestRefusedRestartLeavesClaudeAndTheDraftAlone(t *testing.T) {
	w, s, h := attached(t)
	s.Ask("hello")
	h.Draft("半句话")
	before := s.Show()
	refused := func(code api.Code, flags ...string) {
		t.Helper()
		fails(t, s.Try("restart", flags...), code)
		equal(t, "Claude's process", s.Show().PID, before.PID)
	}

	w.Setenv("CLAUDE_CONFIG_DIR", w.Folder("other"))
	refused(api.OtherClaudeDir, "--any-backend")
	w.Unsetenv("CLAUDE_CONFIG_DIR")

	if path := w.Getenv("PATH"); w.Host == "tmux" {
		w.Setenv("PATH", w.Bin)
		refused(api.TmuxMissing)
		w.Setenv("PATH", path)
	}

	other := w.Terminal("claude", "--resume", before.ClaudeSession)
	other.SeeClaude()
	w.Eventually("the other Claude's status", func() bool {
		files, _ := filepath.Glob(filepath.Join(w.Home, ".claude", "sessions", "*.json"))
		return len(files) == 2
	})
	refused(api.ConversationOpen)
	h.See("半句话")
}

func TestRestartThatTheSettingsForbidLeavesClaudeAlone(t *testing.T) {
	w := sdkWorld(t)
	s := w.Start()
	s.Ask("hello")
	before := s.Show().PID
	w.WriteFile(w.KaiwuHome().SettingsFile(), "[claude]\nadvanced_options = '{\"noSuchOption\": 1}'\n")
	s.Try("restart").Exits(1, "noSuchOption")
	equal(t, "Claude's process", s.Show().PID, before)

	w.WriteFile(w.KaiwuHome().SettingsFile(), "[claude]\nworkspace_trust = 'reject'\n")
	w.WriteFile(filepath.Join(w.Home, ".claude.json"), `{"hasCompletedOnboarding":true}`)
	fails(t, s.Try("restart"), api.TrustRefused, w.Project)
	equal(t, "Claude's process", s.Show().PID, before)
}

func TestConversationWhoseTranscriptIsGoneIsNotReplacedUnasked(t *testing.T) {
	contract(t, func(t *testing.T, w *claudetest.World) {
		s := w.Start()
		s.Do("restart") // nothing has been said, so nothing is asked
		s.Ask("the first words")
		conversation := s.Show().ClaudeSession
		s.Do("stop")
		path, putBack := takeTranscript(w, s)
		fails(t, s.Try("resume"), api.TranscriptGone, path, "--new-conversation")
		w.WriteFile(path, "")
		fails(t, s.Try("restart"), api.TranscriptGone)
		equal(t, "the state", s.Show().State, api.Stopped)

		putBack()
		s.Do("resume")
		s.Ask("it is back")
		s.UserRows("the first words", "it is back")

		s.Do("stop")
		takeTranscript(w, s)
		s.Send("this has waited")
		s.Do("resume", "--new-conversation")
		w.Expect("this has waited")
		s.UserRows("this has waited")
		if s.Idle().ClaudeSession == conversation {
			t.Error("the conversation is not a new one")
		}
	})
}

func TestMessageDoesNotWakeASessionIntoAnEmptyConversation(t *testing.T) {
	withoutTerminal(t, func(t *testing.T, w *claudetest.World) {
		s := w.Start()
		s.Ask("the first words")
		w.Kaiwu("engine", "stop")
		s.Ended()
		takeTranscript(w, s)
		s.Held(s.Send("go on"), api.ForStopped)
		hasProblem(t, s.Show().Problem, api.TranscriptGone)
		w.ExpectNothing()
		s.Do("restart", "--new-conversation")
		w.Expect("go on")
	})
}

func TestTranscriptThatVanishesCostsNeitherClaudeNorAMessage(t *testing.T) {
	contract(t, func(t *testing.T, w *claudetest.World) {
		s := w.Start()
		s.Ask("the first words")
		s.Entry(api.AssistantEntry, "ECHO the first words")
		before := s.Show()
		path, putBack := takeTranscript(w, s)
		equal(t, "the file in the notice", s.Notice(api.NoticeTranscriptVanished).Notice.Args.Path, path)
		fails(t, s.Try("restart"), api.TranscriptGone)
		equal(t, "Claude's process", s.Show().PID, before.PID)

		message := s.Send("go on")
		if s.Show().Can.SealedTurns { // no Claude is left that knows the conversation
			hasProblem(t, s.Pending(message, api.Undelivered).Problem, api.TranscriptGone)
			w.ExpectNothing()
			putBack()
			s.Queue("retry", message)
		}
		w.Expect("go on")
		equal(t, "the conversation", s.Idle().ClaudeSession, before.ClaudeSession)
	})
}
