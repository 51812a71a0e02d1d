package scenarios

import (
	"slices"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

func offers(request api.Request, option string) bool {
	return slices.ContainsFunc(request.Options, func(offered api.Option) bool { return offered.ID == option })
}

func TestClaudesLimitsOnARequestHold(t *testing.T) {
	contract(t, func(t *testing.T, w *claudetest.World) {
		w.User.AddMCPServer()
		w.User.ClaudeSettings(`{"permissions":{"ask":["Bash(touch ruled)"]}}`)
		s := w.Start()
		onlyOnce := func(request api.Request) {
			t.Helper()
			fails(t, s.Try("answer", api.AllowSession, "--request", request.ID), api.UnknownOption)
		}

		t.Log("an ordinary tool has none")
		s.Begin("@tool " + claudetest.EchoTool + " {}")
		request := s.Request(api.PermissionRequest)
		equal(t, "careful", request.Careful, false)
		s.Answer(request, api.AllowSession)
		s.Idle()
		s.Ask("@tool " + claudetest.EchoTool + ` {"again":true}`)
		contains(t, toolResult(w), "echo got", "again")

		t.Log("a tool that needs a person's consent")
		s.Begin("@tool " + claudetest.PayTool + ` {"yuan":5}`)
		request = s.Await("a request", func(now api.Session) bool { return len(now.Requests) > 0 }).Requests[0]
		onlyOnce(request)
		contains(t, request.Detail, "yuan")
		equal(t, "careful", request.Careful, true)
		if w.Runtime == api.Terminal {
			s.Answer(request, optionLabelled(t, request, "Yes"))
		} else {
			s.Answer(request, api.Allow)
		}
		if s.Idle(); w.Runtime == api.Legacy {
			s.Notice("request.consent_refused")
		} else {
			contains(t, toolResult(w), "pay got")
		}

		t.Log("a command that Claude warns of")
		w.WriteFile(w.Path("kept"), "x")
		s.Begin(claudetest.Bash("rm -rf " + w.Project))
		request = s.Request(api.PermissionRequest)
		equal(t, "careful", request.Careful, true)
		onlyOnce(request)
		if w.Runtime != api.Legacy { // where Claude tells nobody why it asks
			s.Await("the reason", func(now api.Session) bool { return len(now.Requests) == 1 && now.Requests[0].Reason != "" })
			contains(t, s.Do("show"), "Why Claude asks: Dangerous rm operation")
		}
		s.Answer(request, api.Deny)
		s.Idle()
		hasFile(t, w, "kept")

		t.Log("a rule of the user's that says to ask")
		request = askToTouch(s, "ruled")
		equal(t, "allowing for the session", offers(request, api.AllowSession), false)
		s.Answer(request, api.Allow)
		hasFile(t, w, "ruled")
	})
}

const orderForm = "@tool " + claudetest.AskTool + ` {"message":"寄到哪里？","requestedSchema":{"type":"object","required":["city","count"],"properties":{` +
	`"city":{"type":"string","title":"City"},"count":{"type":"integer"},"fast":{"type":"boolean"},"note":{"type":"string"},` +
	`"size":{"type":"string","enum":["s","l"],"enumNames":["Small","Large"]}}}}`

func withMCPServerThatAsks(w *claudetest.World) *claudetest.Session {
	w.User.AddMCPServer()
	w.User.ClaudeSettings(`{"permissions":{"allow":["` + claudetest.AskTool + `"]}}`)
	return w.Start()
}

func TestMCPServersQuestionBecomesARequest(t *testing.T) {
	withoutTerminal(t, func(t *testing.T, w *claudetest.World) {
		s := withMCPServerThatAsks(w)
		s.Begin(orderForm)
		request := s.Request(api.FormRequest)
		contains(t, s.Do("show"), "The MCP server shop asks", "寄到哪里？", "City", "note (optional)", "Large", "Write skip for a field")
		answer := func(args ...string) claudetest.Result {
			return s.Try("answer", append(args, "--request", request.ID)...)
		}

		t.Log("answers that do not fit leave it open")
		fails(t, answer("text", "text", "yes", "skip", "2", "--text", "杭州", "--text", "2.5"), api.NeedsInteger, "count")
		fails(t, answer("text", "text", "yes", "skip", "text", "--text", "杭州", "--text", "2", "--text", "huge"), api.NeedsOption, "size")
		fails(t, answer("skip", "text", "yes", "skip", "2", "--text", "2"), api.AnswerIncomplete)

		answer("text", "text", "yes", "skip", "2", "--text", "杭州", "--text", "２").OK()
		s.Idle()
		contains(t, toolResult(w), `accept {"city":"杭州","count":2,"fast":true,"size":"l"}`)

		s.Begin(orderForm)
		s.Answer(s.Request(api.FormRequest), api.Decline)
		s.Idle()
		contains(t, toolResult(w), "decline")

		t.Log("an address to visit is shown, and an interrupt closes the request")
		s.Begin("@tool " + claudetest.AskTool + ` {"mode":"url","message":"Sign in","url":"` + w.Model.URL() + `/login","elicitationId":"1"}`)
		request = s.Request(api.FormRequest)
		contains(t, request.Detail, "Sign in", "/login")
		equal(t, "accepting", offers(request, api.Accept), true)
		s.Do("interrupt")
		s.Idle()
	})
}

func TestMCPServersQuestionInTheTerminalIsLeftToTheUser(t *testing.T) {
	w := parallelWorld(t)
	s := withMCPServerThatAsks(w)
	h := s.Attach()
	s.Begin(orderForm)
	request := s.Request(api.DialogRequest)
	contains(t, request.Title+request.Detail, "shop", "寄到哪里？")
	fails(t, s.Try("answer", "1", "--request", request.ID), api.AnswerInTerminal)
	s.Held(s.Send("杭州"), api.ForDialog)

	h.ReadDialog("Decline")
	h.Press(claudetest.Esc)
	w.Expect("杭州")
	s.Idle()
	prompts, _ := w.Model.Prompts()
	contains(t, prompts[1].ToolResults[0], "cancel")
}
