package scenarios

import (
	"strings"
	"testing"
	"time"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

func TestTheMainJobWorksForASubscriber(t *testing.T) {
	contract(t, func(t *testing.T, w *claudetest.World) {
		w.User.Subscribe()
		s := w.Start()
		contains(t, w.Run("", "claude", "auth", "status").OK(), `"max"`)
		equal(t, "the reply", s.Do("send", "你好", "--wait"), "ECHO 你好")
		w.Expect("你好")
		s.Answer(askToTouch(s, "allowed"), api.Allow)
		hasFile(t, w, "allowed")
		s.Idle()
		s.Do("restart")
		s.Ask("after the restart")

		t.Log("the limit is shown in the conversation")
		w.Model.SetQuota(claudetest.Quota{FiveHours: 1, Reset: time.Now().Add(time.Hour)})
		s.Begin("over the limit")
		s.AwaitLog("the limit", func(log []api.Entry) bool {
			last := log[len(log)-1]
			return last.Kind != api.UserEntry && strings.Contains(last.Text+last.Notice.Args.Detail, "limit")
		})
	})
}

func TestApprovedPlanReturnsToTheModeFromBeforeIt(t *testing.T) {
	onRuntimes(t, func(t *testing.T, w *claudetest.World) {
		w.User.Subscribe()
		s := w.Start("--mode", string(api.ModeAuto))
		approve := func(before api.Mode) {
			t.Helper()
			s.Do("set", "--mode", string(api.ModePlan))
			s.Begin("@tool ExitPlanMode {}")
			plan := s.Request(api.PlanRequest)
			contains(t, s.Do("show"), "After approval: "+string(before))
			s.Answer(plan, api.Approve)
			s.Idle()
			s.Mode(before)
		}
		approve(api.ModeAuto)

		t.Log("the modes on the way to plan mode do not count")
		s.Do("set", "--mode", string(api.ModeDefault))
		approve(api.ModeDefault)
	}, api.Terminal, api.SDK)
}

func TestThinkingIsAskedForWithoutATerminal(t *testing.T) {
	withoutTerminal(t, func(t *testing.T, w *claudetest.World) {
		w.Start().Ask("hello")
		equal(t, "the display of thinking", w.LastPrompt().ThinkingDisplay, "summarized")
	})
}

func TestResumeNoticesAnotherBackendInClaudesSettings(t *testing.T) {
	w := sdkWorld(t)
	s := w.Start()
	s.Ask("here")
	other := claudetest.NewModel()
	defer other.Close()
	w.WriteFile(w.Path(".claude/settings.local.json"), `{"env":{"ANTHROPIC_BASE_URL":"`+other.URL()+`"}}`)
	fails(t, s.Try("restart"), api.OtherBackend)

	s.Do("restart", "--any-backend")
	s.Do("send", "there", "--wait")
	equal(t, "what the other backend got", strings.Join(other.Texts(), "|"), "there")
}
