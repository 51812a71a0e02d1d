package scenarios

import (
	"slices"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

func outcomesAre(s *claudetest.Session, want ...api.Outcome) {
	s.AwaitLog("the turns' outcomes", func(log []api.Entry) bool {
		var outcomes []api.Outcome
		for _, entry := range log {
			if entry.Outcome != "" {
				outcomes = append(outcomes, entry.Outcome)
			}
		}
		return slices.Equal(outcomes, want)
	})
}

func TestTurnThatClaudesEndCutsOffIsNotCompleted(t *testing.T) {
	contract(t, func(t *testing.T, w *claudetest.World) {
		s := w.Start()
		// Claude records the words while the tool call after them is still coming in.
		script := claudetest.Steps("@say half", "@opentool", "@gate never")
		var want []api.Outcome
		for _, end := range []func(){func() { s.Do("stop") }, func() { w.Check(s.Claude().Kill()) }} {
			waiting := kaiwuAfter(w, 0, "send", s.ID, "--wait", "--", script)
			w.Expect(script)
			want = append(want, api.Interrupted)
			s.AwaitLog("the words to be recorded", func(log []api.Entry) bool {
				replies := rowsOf(log, api.AssistantEntry)
				return len(replies) == len(want) && !replies[len(want)-1].Streaming
			})
			end()
			(<-waiting).Exits(1)
			s.Ended()
			outcomesAre(s, want...)
			s.Do("resume")
		}

		t.Log("a prompt with no answer at all does not take the next one's")
		s.Begin("@gate never")
		s.Entry(api.UserEntry, "@gate never")
		s.Await("the prompt to be recorded", func(now api.Session) bool { return len(now.Pending) == 0 })
		s.Do("restart")
		s.Ask("next")
		outcomesAre(s, api.Interrupted, api.Interrupted, api.Interrupted, api.Completed)
	})
}

func TestWaitForACommandThatIsDiscardedFails(t *testing.T) {
	w := sdkWorld(t)
	s := w.Start()
	s.Work("turn")
	waiting := kaiwuAfter(w, 0, "send", s.ID, "--wait", "--delivery", "queue", "/context")
	held := s.Await("the command to wait", func(now api.Session) bool { return len(now.Pending) == 1 })
	s.Queue("rm", held.Pending[0].ID)
	(<-waiting).Exits(1, "not in the conversation")
}
