package scenarios

import (
	"strings"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

const ownDefaults = `{"model":"opus","permissions":{"allow":["Bash(echo *)"]}}`

func TestModelAndEffortChangeForThisSessionOnly(t *testing.T) {
	w := parallelWorld(t)
	w.User.ClaudeSettings(ownDefaults)
	s := w.Start()
	h := s.Attach()
	claude := s.Show().PID
	answeredBy := func(model, effort string) {
		t.Helper()
		contains(t, w.LastPrompt().Model, model)
		equal(t, "the effort", w.LastPrompt().Effort, effort)
		w.User.ExpectSettingsUntouched()
	}
	s.Ask("with history, Claude asks before it switches")

	s.Do("set", "--model", "sonnet", "--effort", "low")
	s.Ask("after the change")
	answeredBy("sonnet", "low")
	contains(t, s.Show().Model, "sonnet")
	equal(t, "the effort shown", s.Show().Effort, "low")

	t.Log("a running turn keeps what it began with")
	s.Work("turn", claudetest.Bash("echo result"))
	s.Do("set", "--model", "opus", "--effort", "high")
	w.Model.Open("turn")
	s.Idle()
	answeredBy("sonnet", "low")
	s.Ask("the next turn")
	answeredBy("opus", "high")

	t.Log("sent as commands, they are for this session too")
	s.Send("/model sonnet")
	s.Send("/effort medium")
	s.Ask("after the commands")
	answeredBy("sonnet", "medium")

	t.Log("a draft is left alone")
	h.Draft("my draft")
	s.Do("set", "--model", "opus")
	s.Held(s.Send("behind the draft"), api.ForDraft)
	h.SeeBox("my draft")
	h.ClearLine()
	w.Expect("behind the draft")
	contains(t, w.LastPrompt().Model, "opus")
	equal(t, "Claude's process", s.Idle().PID, claude)
}

// Older versions have no way to change these for one session, and then a restart has to do it.
func TestCompatChangingModelAndEffortLeavesTheUsersDefaults(t *testing.T) {
	w := parallelWorld(t)
	// They also rewrite "opus" in the settings by themselves, when they start.
	ownDefaults := strings.Replace(ownDefaults, "opus", "haiku", 1)
	w.User.ClaudeSettings(ownDefaults)
	s := w.Start()
	s.Ask("hello")
	if set := s.Try("set", "--model", "sonnet", "--effort", "low"); set.Status != 0 {
		fails(t, set, api.RestartRequired)
		s.Do("restart")
	}
	s.Ask("after the change")
	contains(t, w.LastPrompt().Model, "sonnet")
	equal(t, "the effort", w.LastPrompt().Effort, "low")
	s.Do("stop")
	w.User.ExpectSettingsUntouched()
}

func TestCompatModeChangesLiveAndIsNeverLeftLooser(t *testing.T) {
	w, s, h := attached(t)
	set := func(mode api.Mode) {
		t.Helper()
		s.Do("set", "--mode", string(mode))
		equal(t, "the mode", s.Show().Mode, mode)
	}
	set(api.ModePlan)
	h.See("plan mode on")

	t.Log("modes that the key does not reach are refused")
	for _, mode := range []api.Mode{api.ModeBypass, api.ModeDontAsk} {
		fails(t, s.Try("set", "--mode", string(mode)), api.ModeUnreachable)
		equal(t, "the mode", s.Show().Mode, api.ModePlan)
		contains(t, s.Do("screen"), "plan mode on")
	}
	set(api.ModeDefault)

	t.Log("during a turn, it governs the next tool call")
	s.Work("turn", claudetest.Write(w.Path("accepted"), "x"))
	set(api.ModeAcceptEdits)
	w.Model.Open("turn")
	hasFile(t, w, "accepted")
	s.Idle()
	set(api.ModeDefault)

	t.Log("never at a dialog, where the key would approve the write")
	s.Begin(claudetest.Write(w.Path("approved"), "x"))
	request := s.Request(api.PermissionRequest)
	h.ReadDialog("❯ 1. Yes")
	if result := s.Try("set", "--mode", "acceptEdits"); result.Status != 0 {
		fails(t, result, api.ControlBlocked)
	}
	equal(t, "the mode", s.Show().Mode, api.ModeDefault)
	s.Answer(request, api.Deny)
	s.Idle()
	noFile(t, w, "approved")
}

func TestWithNoModeChosenClaudesOwnDefaultApplies(t *testing.T) {
	w := parallelWorld(t)
	s := w.Session(w.Kaiwu("new", "--runtime", string(w.Runtime), "--host", w.Host))
	s.Idle()
	s.Mode(api.ModeAuto)
}
