package scenarios

import (
	"context"
	"slices"
	"strings"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

func TestCompatPermissionCanBeAnsweredOnEitherSide(t *testing.T) {
	w, s, h := attached(t)

	t.Log("allowed once, in the app")
	allowed := askToTouch(s, "once")
	equal(t, "the title", allowed.Title, "Bash")
	contains(t, allowed.Detail, "touch once")
	equal(t, "the state", s.Show().State, api.Waiting)
	h.See(permissionQuestion)
	s.Answer(allowed, api.Allow)
	hasFile(t, w, "once")
	s.Idle()
	h.SeeNo(permissionQuestion)

	t.Log("answers that miss change nothing")
	denied := askToTouch(s, "denied")
	fails(t, s.Try("answer", api.Allow, "--request", allowed.ID), api.RequestClosed)
	fails(t, s.Try("answer", "maybe", "--request", denied.ID), api.UnknownOption, "maybe")
	s.Try("answer", api.Allow).Exits(2)

	t.Log("denied with a reason")
	s.Answer(denied, api.Deny, "--text", "不要动这个文件")
	s.Idle()
	contains(t, toolResult(w), "不要动这个文件")
	noFile(t, w, "denied")

	t.Log("allowed in the terminal, which closes the request")
	typed := askToTouch(s, "typed")
	h.ReadDialog(permissionQuestion)
	h.Type("1")
	hasFile(t, w, "typed")
	s.Idle()
	fails(t, s.Try("answer", api.Deny, "--request", typed.ID), api.RequestClosed)

	t.Log("allowed for the session: the rule is shown, and nothing else is loosened")
	w.WriteFile(w.Path("build"), "#!/bin/sh\necho built >> builds\n")
	s.Begin(claudetest.Bash("./build"))
	request := s.Request(api.PermissionRequest)
	rule := slices.IndexFunc(request.Options, func(option api.Option) bool { return option.ID == api.AllowSession })
	if rule < 0 {
		t.Fatalf("the options are %+v", request.Options)
	}
	contains(t, request.Options[rule].Detail, "./build")
	s.Answer(request, api.AllowSession)
	s.Idle()
	s.Ask(claudetest.Bash("./build"))
	equal(t, "the builds", w.ReadFile(w.Path("builds")), "built\nbuilt\n")
	noFile(t, w, ".claude/settings.local.json")
	s.Answer(askToTouch(s, "other"), api.Deny)
	equal(t, "the mode", s.Idle().Mode, api.ModeDefault)
}

func TestCompatMessageNeverAnswersAPermissionPrompt(t *testing.T) {
	w, s, h := attached(t)
	s.Work("turn", claudetest.Bash("touch approved"))
	s.Pending(s.Send("1"), api.Queued)
	w.Model.Open("turn")
	request := s.Request(api.PermissionRequest)

	// Once a key was pressed in the dialog, Claude drops a paste and takes Enter for a yes.
	h.ReadDialog("❯ 1. Yes")
	h.Press(claudetest.Down)
	h.See("❯ 2.")
	h.Press(claudetest.Up)
	h.See("❯ 1. Yes")
	s.Held(s.Send("1"), api.ForDialog)
	w.ExpectNothing()

	s.Answer(request, api.Deny)
	w.Expect("1", "1")
	s.Idle()
	noFile(t, w, "approved")
}

func TestEachOfSeveralRequestsGetsItsOwnAnswer(t *testing.T) {
	w := parallelWorld(t)
	s := w.Start()
	// Claude reads files side by side, and asks about those outside the project.
	outside := w.Folder("outside")
	read := func(name string) string {
		w.WriteFile(outside+"/"+name, "content of "+name)
		return `@tool Read {"file_path":"` + outside + "/" + name + `"}`
	}
	s.Begin(claudetest.Steps(read("allowed.txt"), read("denied.txt")))
	for _, request := range s.Await("two requests", func(now api.Session) bool { return len(now.Requests) == 2 }).Requests {
		if strings.Contains(request.Detail, "allowed.txt") {
			s.Answer(request, api.Allow)
		} else {
			s.Answer(request, api.Deny)
		}
	}
	s.Idle()
	contains(t, toolResult(w), "content of allowed.txt")
	lacks(t, toolResult(w), "content of denied.txt")
}

func TestRequestOutlivesTheEngine(t *testing.T) {
	w, s, h := attached(t)
	askToTouch(s, "approved")
	h.See(permissionQuestion)
	w.Check(w.Engine().Kill())

	request := s.Await("the request again", func(now api.Session) bool { return len(now.Requests) == 1 }).Requests[0]
	noFile(t, w, "approved")
	if request.Kind == api.PermissionRequest {
		s.Answer(request, api.Allow)
	} else {
		s.Answer(request, optionLabelled(t, request, "Yes"))
	}
	hasFile(t, w, "approved")
	s.Idle()
}

func TestSubagentsRequestCanBeAnsweredOnEitherSide(t *testing.T) {
	w, s, h := attached(t)
	delegate := func(file string) (string, api.Request) {
		task := claudetest.Bash("touch " + file)
		prompt := claudetest.Subagent(task)
		s.Send(prompt)
		w.Expect(prompt, task)
		return prompt, s.Request(api.PermissionRequest)
	}

	first, request := delegate("from-app")
	if request.Agent == "" {
		t.Errorf("the request names no agent: %+v", request)
	}
	s.Answer(request, api.Allow)
	hasFile(t, w, "from-app")
	h.See("finished")
	s.Idle()

	t.Log("someone who is only at the terminal gets the dialog at their first key")
	second, _ := delegate("from-terminal")
	h.Press(claudetest.Right)
	h.ReadDialog("❯ 1. Yes")
	h.Press(claudetest.Enter)
	hasFile(t, w, "from-terminal")
	s.Idle()

	t.Log("neither the tasks nor the reports of their end are drawn as the user's")
	s.Ask("that was all")
	s.UserRows(first, second, "that was all")
}

func TestCompatQuestionsTakeSingleMultipleAndFreeAnswers(t *testing.T) {
	w, s, h := attached(t)
	const (
		colour = `{"question":"Which colour?","header":"Colour","multiSelect":false,"options":` +
			`[{"label":"Red","description":"warm"},{"label":"Blue","description":"cool"}]}`
		sizes = `{"question":"Which sizes?","header":"Sizes","multiSelect":true,"options":` +
			`[{"label":"Small","description":"s"},{"label":"Medium","description":"m"},{"label":"Large","description":"l"}]}`
	)
	ask := func(questions string) api.Request {
		s.Begin(`@tool AskUserQuestion {"questions":[` + questions + `]}`)
		return s.Request(api.QuestionRequest)
	}
	answered := func(words ...string) {
		t.Helper()
		s.Idle()
		contains(t, toolResult(w), words...)
	}

	request := ask(colour)
	equal(t, "the title", request.Title, "Which colour?")
	fails(t, s.Try("answer", "7", "--request", request.ID), api.UnknownOption)
	s.Answer(request, optionLabelled(t, request, "Blue"))
	answered("Blue")

	s.Do("answer", "--request", ask(colour).ID, "--text", "自己写的绿色")
	answered("自己写的绿色")

	t.Log("several questions at once")
	request = ask(colour + "," + sizes)
	reply := func(choices ...api.Choice) error {
		answer := api.AnswerRequest{Ref: s.Ref(), Answer: api.Answer{Request: request.ID, Choices: choices}}
		_, err := api.Reply.Call(context.Background(), w.Client(), answer)
		return err
	}
	red := api.Choice{Options: []string{"1"}}
	if err := reply(red); !api.AnswerIncomplete.Is(err) {
		t.Fatalf("half an answer gave %v", err)
	}
	w.Check(reply(red, api.Choice{Options: []string{"1", "3"}}))
	answered("Red", "Small, Large")

	t.Log("in the terminal")
	ask(colour)
	h.ReadDialog("❯ 1. Red")
	h.Press(claudetest.Enter)
	answered("Red")
}

func TestCompatPlanIsRevisedAndThenApproved(t *testing.T) {
	w := parallelWorld(t)
	s := w.Start("--mode", "plan")
	s.Ask("make a plan")
	s.Ask(claudetest.Write(w.LastPrompt().PlanFile, "# Plan\n1. 先写测试\n"))
	propose := func() api.Request {
		s.Begin("@tool ExitPlanMode {}")
		return s.Request(api.PlanRequest)
	}

	plan := propose()
	contains(t, plan.Detail, "先写测试")
	s.Answer(plan, api.Revise, "--text", "add a second step")
	equal(t, "the mode", s.Idle().Mode, api.ModePlan)
	contains(t, toolResult(w), "add a second step")

	s.Answer(propose(), api.Approve)
	s.Idle()
	contains(t, toolResult(w), "approved")
	s.Mode(api.ModeDefault)
}

func TestClaudeCannotGrantItselfAnything(t *testing.T) {
	w := parallelWorld(t)
	w.User.ClaudeSettings(allowBash)
	s, other := w.Start(), w.Start()
	other.Begin(claudetest.Write(w.Path("approved"), "x"))
	request := other.Request(api.PermissionRequest)
	run := func(command string) string {
		s.Ask(claudetest.Bash(command))
		return toolResult(w)
	}

	contains(t, run("printenv "+api.SessionVariable), s.ID)
	contains(t, run("kaiwu ls"), s.ID, other.ID)
	for _, command := range []string{
		"answer " + other.ID + " allow --request " + request.ID,
		"answer " + other.ID + " allow-session --request " + request.ID,
		"set " + s.ID + " --mode acceptEdits",
		"send " + s.ID + " hello --mode acceptEdits",
		"new --runtime terminal --mode bypassPermissions",
		"config set claude.workspace_trust trust",
	} {
		contains(t, run("kaiwu "+command), wording("en", api.InsideSession))
	}
	equal(t, "the mode", s.Show().Mode, api.ModeDefault)
	equal(t, "the policy", w.Kaiwu("config", "get", "claude.workspace_trust"), "ask")
	equal(t, "the number of sessions", len(w.Sessions()), 2)

	t.Log("it may refuse and tighten")
	run("kaiwu answer " + other.ID + " deny --request " + request.ID)
	other.Idle()
	run("kaiwu set " + other.ID + " --mode plan")
	other.Mode(api.ModePlan)
	noFile(t, w, "approved")
}
