package scenarios

import (
	"strings"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

// From default, the first press of the mode key leads to acceptEdits.
func TestModeChangeThatClaudeAnswersLateIsFinished(t *testing.T) {
	w := parallelWorld(t)
	s := w.Start()
	claude := s.Claude()
	w.Check(claude.Suspend())
	s.Try("set", "--mode", "plan").Exits(0, "plan")
	write := s.Send(claudetest.Write(w.Path("written"), "x"))
	s.Held(write, api.ForMode)
	w.Check(claude.Resume())
	s.Mode(api.ModePlan)
	w.Take(1)
	s.Await("Claude to ask or to refuse", func(now api.Session) bool { return now.State == api.Waiting || now.State == api.Idle })
	noFile(t, w, "written")
}

func TestModeChangesWhileAnAllowedToolRunsOn(t *testing.T) {
	w := parallelWorld(t)
	w.User.ClaudeSettings(allowBash)
	s := w.Start()
	s.Begin(claudetest.Bash("touch began; while [ ! -e end ]; do sleep 0.1; done"))
	hasFile(t, w, "began")
	s.Do("set", "--mode", "acceptEdits")
	s.Mode(api.ModeAcceptEdits)
	w.WriteFile(w.Path("end"), "")
	s.Idle()
}

func TestClearWhileTheEngineIsStalledLeavesTheSessionReady(t *testing.T) {
	w, s, h := attached(t)
	for _, text := range []string{"one", "two", "three"} {
		s.Ask(text)
		before, engine := s.Show().ClaudeSession, w.Engine()
		h.Draft("/clear")
		w.Check(engine.Suspend())
		h.Press(claudetest.Enter)
		h.SeeNo("ECHO " + text)
		w.Check(engine.Resume())
		s.Await("another conversation", func(now api.Session) bool { return now.ClaudeSession != before })
	}
	s.Ask("that was all")
}

func TestQueuedCommandThatNeverRanIsNotDelivered(t *testing.T) {
	w := parallelWorld(t)
	w.WriteFile(w.Path(".claude/commands/ship.md"), "ship $ARGUMENTS")
	s := w.Start()
	s.Work("never")
	command := s.Send("/ship the release")
	s.Pending(command, api.Queued)
	s.Do("stop")
	s.Pending(command, api.Unconfirmed)
}

func TestSteerThatTheUsersHookBlocksFailsAndLeavesTheBox(t *testing.T) {
	w := parallelWorld(t)
	w.WriteFile(w.Path("guard"), "#!/bin/sh\nif grep -q forbidden; then exit 2; fi\n")
	w.User.ClaudeSettings(`{"hooks":{"UserPromptSubmit":[{"hooks":[{"type":"command","command":"` + w.Path("guard") + `"}]}]}}`)
	s := w.Start()
	h := s.Attach()
	s.Work("turn")
	hasProblem(t, s.Pending(s.Send("forbidden words"), api.Undelivered).Problem, api.PromptBlocked)
	h.SeeBox("")
	h.Draft("mine")
}

func TestWorkingTeammateDoesNotMakeTheLeadBusy(t *testing.T) {
	w, s := team(t, api.Terminal)
	task := claudetest.Steps("@say on it", "@gate never")
	s.Card(s.Send(task, "--to", "alpha"), api.LegReceived)
	expectRouted(t, w, task, 1)
	s.Agent("alpha", api.AgentWorking)
	s.Begin("for the lead", "--delivery", "queue")
	s.Entry(api.AssistantEntry, "ECHO for the lead")
	s.Idle()
	s.Send("@alpha\u3000这是给主代理的")
	equal(t, "the lead's prompt", strings.TrimSpace(w.Take(1)[0]), "@alpha\u3000这是给主代理的")
	s.Entry(api.UserEntry, "这是给主代理的")
}
