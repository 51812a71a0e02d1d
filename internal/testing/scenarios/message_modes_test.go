package scenarios

import (
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

// workIn begins a turn in a mode of its own, which runs until Model.Open(gate).
func workIn(s *claudetest.Session, mode api.Mode, gate string) {
	s.Begin(claudetest.Steps("@say working on "+gate, "@gate "+gate), "--mode", string(mode))
	s.Entry(api.AssistantEntry, "working on "+gate)
}

// mustAskToWrite checks that the message reaches the model, and that Claude then asks before it writes the file.
func mustAskToWrite(t *testing.T, w *claudetest.World, s *claudetest.Session, message, file string) {
	t.Helper()
	w.Expect(message)
	s.Answer(s.Request(api.PermissionRequest), api.Deny)
	s.Idle()
	noFile(t, w, file)
}

func TestMessageNeverRunsInTheLooserModeOfAnother(t *testing.T) {
	contract(t, func(t *testing.T, w *claudetest.World) {
		s := w.Start()
		write := claudetest.Write(w.Path("unasked"), "x")

		t.Log("a steer waits for the end of the other's turn")
		workIn(s, api.ModeAcceptEdits, "steered")
		s.Held(s.Send(write), api.ForMode)
		w.Model.Open("steered")
		mustAskToWrite(t, w, s, write, "unasked")

		t.Log("an interrupt takes the mode back before it goes")
		workIn(s, api.ModeAcceptEdits, "interrupted")
		s.Send(write, "--delivery", "interrupt")
		mustAskToWrite(t, w, s, write, "unasked")

		t.Log("the next engine knows whose mode it is")
		workIn(s, api.ModeAcceptEdits, "killed")
		w.Check(w.Engine().Kill())
		s.Send(write)
		w.Model.Open("killed")
		mustAskToWrite(t, w, s, write, "unasked")
		s.Mode(api.ModeDefault)
	})
}

func TestModeFromClaudesSettingsComesBackAfterTheFirstMessage(t *testing.T) {
	withoutTerminal(t, func(t *testing.T, w *claudetest.World) {
		w.User.ClaudeSettings(`{"permissions":{"defaultMode":"plan"}}`)
		s := w.Session(w.Kaiwu("new", "--runtime", string(w.Runtime)))
		s.Ask(claudetest.Write(w.Path("accepted"), "x"), "--mode", "acceptEdits")
		hasFile(t, w, "accepted")
		s.Mode(api.ModePlan)
	})
}

func TestLooserModeWaitsForAMessageThatAskedForAStricterOne(t *testing.T) {
	onRuntimes(t, func(t *testing.T, w *claudetest.World) {
		s := w.Start()
		s.Work("turn")
		s.Pending(s.Send("strict", "--mode", "default"), api.Queued)
		s.Do("set", "--mode", "acceptEdits")
		equal(t, "the mode", s.Show().Mode, api.ModeDefault)
		w.Model.Open("turn")
		w.Expect("strict")
		s.Mode(api.ModeAcceptEdits)
	}, api.Terminal, api.SDK)
}
