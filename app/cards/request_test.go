package cards

import (
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"kaiwu/engine/api"
)

func waiting(requests ...api.Request) api.Session {
	return api.Session{State: api.Waiting, Requests: requests}
}

func request(id string, kind api.RequestKind, detail string, options ...string) api.Request {
	r := api.Request{ID: id, Kind: kind, Title: "Bash", Tool: api.ShellTool, Detail: detail}
	for _, option := range options {
		r.Options = append(r.Options, api.Option{ID: option})
	}
	return r
}

func permission(id, command string) api.Request {
	return request(id, api.PermissionRequest, command, api.Allow, api.AllowSession, api.Deny)
}

func TestEachFixedOptionAnswersItsRequest(t *testing.T) {
	for kind, options := range map[api.RequestKind][]string{
		api.TrustRequest:      {api.Trust, api.Reject, api.AlwaysTrust, api.AlwaysReject},
		api.PermissionRequest: {api.Allow, api.AllowSession, api.Deny},
		api.ResumeRequest:     {api.Summary, api.Full},
	} {
		b := open(t, waiting(request("q1", kind, "the whole question", options...)))
		b.See("the whole question")
		for _, option := range options {
			b.Click(b.option(option))
			b.expect("answer s q1 [{[" + option + "] }]")
		}
	}
}

func TestADoubleClickDoesNotAnswerTheNextRequest(t *testing.T) {
	b := open(t, waiting(permission("q1", "go test"), permission("q2", "git push")))
	b.Click(b.option(api.Allow))
	b.show(waiting(permission("q2", "git push")))
	b.Wait(settleTime - time.Millisecond)
	b.Click(b.option(api.Allow))
	b.expect("answer s q1 [{[allow] }]")

	b.Wait(time.Millisecond)
	b.Click(b.option(api.Allow))
	b.expect("answer s q2 [{[allow] }]")
}

func TestTheWholeCommandItsRuleAndItsAgentCanBeRead(t *testing.T) {
	asked := permission("q1", strings.Repeat("echo step\n", 300)+"make install")
	asked.Agent, asked.Options[1].Detail = "explorer", "Bash(echo *)"
	b := open(t, waiting(asked))
	b.See("explorer", "Bash(echo *)")
	test.Scroll(b.Window.Canvas(), fyne.NewPos(300, 100), 0, -1e5)
	b.See("make install")
}

func TestAReasonSurvivesUpdatesAndOtherRequests(t *testing.T) {
	b := open(t, waiting(permission("q1", "git push")))
	b.Click("Deny with a reason…")
	b.Type("先跑测试")
	field := b.Field()
	b.show(waiting(permission("q1", "git push"), permission("q2", "ls")))
	b.Click("1 / 2")
	b.SeeNo("git push")
	b.Click("2 / 2")
	b.Wait(settleTime)
	field.OnEnter()
	b.expect("answer s q1 [{[deny] 先跑测试}]")
}

func TestAPlanIsApprovedWithAModeOrSentBack(t *testing.T) {
	b := open(t, waiting(request("q1", api.PlanRequest, "# Steps\n\n1. **Read** it", api.Approve, api.Revise)))
	b.See("Steps\n1.\nRead it")
	b.Click("Then: Ask first")
	b.Click("Accept edits")
	b.Click(b.option(api.Approve))
	b.expect("answer s q1 [{[approve] }]acceptEdits")

	b.Click(b.option(api.Revise))
	b.Press(fyne.KeyReturn)
	b.Type("shorter")
	b.Press(fyne.KeyReturn)
	b.expect("answer s q1 [{[revise] shorter}]")
}

func TestQuestionsTakeOneSeveralOrFreeAnswers(t *testing.T) {
	options := []api.Option{{ID: "1", Label: "Red"}, {ID: "2", Label: "Green"}, {ID: "3", Label: "Blue"}}
	b := open(t, waiting(api.Request{ID: "q1", Kind: api.QuestionRequest, Title: "One?", Options: options, Questions: []api.Question{
		{Text: "One?", Options: options}, {Text: "Several?", Multiple: true, Options: options}, {Text: "Free?", Options: options},
	}}))
	click := func(labels ...string) {
		for _, label := range labels {
			b.Wait(settleTime)
			b.Click(label)
		}
	}
	click("Next")
	b.See("One?")
	click("Red", "Green", "Next", "Blue", "Green", "Red", "Green", "Back", "Next", "Next", "Red")
	b.Window.Canvas().Focus(b.dock.frontCard().answers.Objects[2].(fyne.Focusable))
	b.Type("紫色")
	click("Send answer")
	b.expect("answer s q1 [{[2] } {[1 3] } {[] 紫色}]")
}

func TestADialogKeepsClaudesLabelsOrLeadsToTheTerminal(t *testing.T) {
	b := open(t, waiting(api.Request{ID: "q1", Kind: api.DialogRequest, Title: "Use this key?", Options: []api.Option{{ID: "1", Label: "Yes"}, {ID: "2", Label: "No (recommended)"}}}))
	b.Click("No (recommended)")
	b.expect("answer s q1 [{[2] }]")

	b.show(waiting(api.Request{ID: "q2", Kind: api.DialogRequest}))
	b.Wait(settleTime)
	b.Click("Open in terminal")
	b.expect("terminal s")
}

func TestARequestWhoseOptionsGoLeadsToTheTerminal(t *testing.T) {
	b := open(t, waiting(permission("q1", "ls")))
	b.show(waiting(request("q1", api.PermissionRequest, "ls")))
	b.See("Open in terminal")
}

func TestWhatClaudeWarnsOfShowsWhyAndTakesTwoSteps(t *testing.T) {
	asked := request("q1", api.PermissionRequest, "rm -rf .", api.Allow, api.Deny)
	asked.Careful, asked.Reason = true, "Dangerous rm operation"
	b := open(t, waiting(asked))
	b.See("Dangerous rm operation")

	b.dock.Focus()
	for range 4 {
		b.Press(fyne.KeyReturn)
		b.Wait(settleTime)
	}
	place := b.Find("Allow once…")
	b.ClickAt(place)
	b.Wait(settleTime)
	b.ClickAt(place)
	b.expect()

	b.Wait(settleTime)
	b.Click("Allow once…")
	b.Wait(settleTime)
	b.Click(b.option(api.Allow))
	b.expect("answer s q1 [{[allow] }]")
}

func TestYesTakesTwoStepsInADialogThatClaudeWarnsOf(t *testing.T) {
	b := open(t, waiting(api.Request{ID: "q1", Kind: api.DialogRequest, Careful: true, Options: []api.Option{{ID: "1", Label: "Yes"}, {ID: "2", Label: "No"}}}))
	b.Click("No")
	b.expect("answer s q1 [{[2] }]")
	b.Click("Yes")
	b.expect()
	b.Wait(settleTime)
	b.Click("Yes")
	b.expect("answer s q1 [{[1] }]")
}

func TestAPlanIsApprovedIntoTheModeThatItNames(t *testing.T) {
	plan := request("q1", api.PlanRequest, "Steps", api.Approve, api.Revise)
	plan.Mode = api.ModeAuto
	b := open(t, waiting(plan))
	b.Click(b.option(api.Approve))
	b.expect("answer s q1 [{[approve] }]auto")
}

func TestAFormIsFilledInOrDeclined(t *testing.T) {
	b := open(t, waiting(api.Request{
		ID: "q1", Kind: api.FormRequest, Title: "shop", Detail: "寄到哪里？", Options: []api.Option{{ID: api.Decline}}, Questions: []api.Question{
			{Text: "Count", Takes: api.Integer},
			{Text: "Fast", Takes: api.NoWords, Optional: true, Options: []api.Option{{ID: api.Yes}, {ID: api.No}}},
		},
	}))
	b.See("The MCP server shop asks", "寄到哪里？")
	b.Click("Decline")
	b.expect("answer s q1 [{[decline] }]")

	b.dock.Focus()
	b.Type("two")
	field := b.Field()
	b.Click("Next")
	b.See("Count")
	field.SetValue("")
	b.dock.Focus()
	b.Type("2")
	b.Click("Next")
	b.Wait(settleTime)
	b.See("Fast (optional)", "Yes")
	b.Click("Send answer")
	b.expect("answer s q1 [{[] 2} {[] }]")
}
