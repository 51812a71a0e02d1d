package scenarios

import (
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

func TestTheScreensOfCommandsAreLeftToTheTerminal(t *testing.T) {
	w := parallelWorld(t)
	s := w.Start()
	h := s.Attach()
	s.Ask("something to rewind")
	closed := func() {
		t.Helper()
		s.Await("the screen to close", func(now api.Session) bool { return len(now.Requests) == 0 })
	}
	for _, screen := range []struct{ command, title string }{
		{"/mcp", "MCP servers"}, {"/resume", "Resume session"}, {"/rewind", "Rewind"}, {"/permissions", "Permissions"},
		{"/help", "Help"}, {"/login", "Login"}, {"/theme", "Theme"}, {"/status", "Settings"},
	} {
		message := s.Send(screen.command)
		request := s.Await("its name", func(now api.Session) bool { return len(now.Requests) > 0 && now.Requests[0].Title != "" }).Requests[0]
		equal(t, "the title of "+screen.command, request.Title, screen.title)
		equal(t, "its text", request.Detail, "")
		equal(t, "its options", len(request.Options), 0)
		equal(t, "what raised it", request.RaisedBy, message)
		fails(t, s.Try("answer", "1", "--request", request.ID), api.AnswerInTerminal)
		h.Press(claudetest.Esc)
		closed()
	}

	t.Log("a screen that the user opens in the terminal is nobody's, and is one request however it changes")
	h.Submit("/config")
	request := s.Request(api.DialogRequest)
	equal(t, "what raised /config", request.RaisedBy, "")
	h.Type("verbo")
	h.SeeNo("Auto-compact")
	s.Held(s.Send("afterwards"), api.ForDialog)
	equal(t, "the request after a search", s.Request(api.DialogRequest).ID, request.ID)
	s.Do("stop")
}
