package scenarios

import (
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

func TestWaitPrintsATeammatesReply(t *testing.T) {
	for _, runtime := range []api.Runtime{api.Terminal, api.SDK} {
		t.Run(string(runtime), func(t *testing.T) {
			w, s := team(t, runtime)
			for _, reply := range []string{"one", "two"} {
				text := claudetest.Steps("please", "@say "+reply, "thanks")
				equal(t, "the reply", s.Do("send", "--to", "alpha", "--wait", text), reply)
				expectRouted(t, w, text, 1)
			}
		})
	}
}

func TestMessageForAnotherModeLeavesTheModeOfARestartAlone(t *testing.T) {
	w := parallelWorld(t)
	declareFeatures(w, `{"`+terminalFlag+`": true}`) // which leaves live controls off
	s := w.Start()
	s.Ask("looser", "--mode", "acceptEdits")
	s.Do("restart")
	equal(t, "the mode", s.Idle().Mode, api.ModeDefault)
}

func TestMoveUpCountsWithinARunsOwnMessages(t *testing.T) {
	w := sdkWorld(t)
	s := w.Start()
	s.Work("lead")
	s.Held(s.Send("for the lead", "--delivery", "queue"), api.ForBusy)
	task := claudetest.Steps("@say on it", "@gate run")
	run := w.Kaiwu("run", "start", s.ID, "delegate", task)
	w.Expect(task)
	s.Send("first", "--to", run, "--delivery", "queue")
	second := s.Send("second", "--to", run, "--delivery", "queue")
	_, err := api.EditQueue.Call(t.Context(), w.Client(), api.QueueEdit{Ref: s.Ref(), Message: second, Action: api.MoveUp})
	w.Check(err)
	w.Model.Open("run")
	w.Expect("second", "first")
	w.Model.Open("lead")
	w.Expect("for the lead")
}
