package scenarios

import (
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

func TestResumingAConversationThatIsOpenElsewhereHoldsMessagesAndEndsNothing(t *testing.T) {
	w, s, h := attached(t)
	other := w.Start()
	other.Ask("in the other Claude")
	taken, pid := other.Show().ClaudeSession, s.Show().PID
	resumeTaken := func() {
		t.Helper()
		h.Press(claudetest.Paste("/resume " + taken)) // typed, it opens a menu that may still take the Enter
		h.SeeBox("/resume " + taken)
		h.PressSubmit()
		now := s.Await("the problem", func(now api.Session) bool {
			return now.Problem != nil && now.Problem.Code == api.ConversationOpen && now.ClaudeSession == taken
		})
		equal(t, "Claude's process", now.PID, pid)
	}
	noProblem := func(now api.Session) bool { return now.Problem == nil }

	t.Log("the user leaves the conversation again")
	resumeTaken()
	h.Submit("/clear")
	s.Await("the end of the problem", noProblem)
	s.Ask("in a conversation of its own")

	t.Log("the other Claude is killed, which leaves its status file behind")
	resumeTaken()
	s.Held(s.Send("only when it is alone"), api.ForOtherClaude)
	w.ExpectNothing()
	w.Check(other.Claude().Kill())
	w.Expect("only when it is alone")
	s.Await("the end of the problem", noProblem)
	equal(t, "Claude's process", s.Idle().PID, pid)
}
