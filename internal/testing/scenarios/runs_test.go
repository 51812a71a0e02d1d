package scenarios

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

func startRun(w *claudetest.World, s *claudetest.Session, kind api.RunKind, task string, flags ...string) string {
	run := w.Kaiwu(slices.Concat([]string{"run", "start", s.ID, string(kind)}, flags, []string{"--", task})...)
	w.Expect(task)
	return run
}

func TestReviewIsHandedTheDiffAndCannotWrite(t *testing.T) {
	w := parallelWorld(t)
	w.Run("", "git", "init", "-q").OK()
	w.WriteFile(w.Path("main.go"), "package main // 待评审\n")
	s := w.Start("--mode", "acceptEdits")

	const findings = `@tool StructuredOutput {"summary":"one problem","findings":[{"file":"main.go","line":1,"severity":"high","message":"no main"}]}`
	review := startRun(w, s, api.ReviewRun, claudetest.Steps(claudetest.Write(w.Path("written"), "x"), claudetest.Bash("touch written"), findings))
	first := w.LastPrompt()
	contains(t, first.System, "main.go", "+package main // 待评审")
	equal(t, "its tools", strings.Join(slices.Sorted(slices.Values(first.Tools)), " "), "DeferredToolPlaceholder Glob Grep Read StructuredOutput") // the first does nothing
	result := s.Agent(review, api.AgentDone).Run
	equal(t, "the result", result.Result, "one problem")
	equal(t, "the finding", result.Findings[0], api.Finding{File: "main.go", Line: 1, Severity: "high", Message: "no main"})
	noFile(t, w, "written")
	lacks(t, s.Do("log", "--of", review, "--json"), "待评审")
	s.Recipients("lead")
	fails(t, s.Try("send", "--to", review, "one more thing"), api.RecipientGone)

	t.Log("one action sends the result to the lead")
	w.Kaiwu("run", "share", s.ID, review)
	contains(t, w.Take(1)[0], "one problem", "main.go:1 (high): no main")
	s.Idle()

	t.Log("with no findings, the text is kept")
	plan := startRun(w, s, api.PlanRun, "@say 先写测试")
	contains(t, s.Agent(plan, api.AgentDone).Run.Result, "先写测试")
	equal(t, "the number of sessions", len(w.Sessions()), 1)
	contains(t, w.Kaiwu("run", "ls", s.ID), review, plan)
}

func TestRunThatEndsInAnAPIErrorHasFailed(t *testing.T) {
	w := parallelWorld(t)
	s := w.Start()
	hasProblem(t, s.Agent(startRun(w, s, api.PlanRun, "@fail 400"), api.AgentFailed).Problem, api.NoticeAPIError)
}

func TestRunTakesMessagesUntilItIsStopped(t *testing.T) {
	w := parallelWorld(t)
	s := w.Start()
	run := startRun(w, s, api.DelegateRun, claudetest.Steps("@say working", "@gate first"))
	s.Recipients("lead", run)

	t.Log("a steer waits for the turn, and an interrupt aborts it")
	steer := s.Send(claudetest.Steps("@say steered", "@gate never"), "--to", run)
	s.Card(steer, api.LegSent)
	w.Model.Open("first")
	w.Take(1)
	s.Card(steer, api.LegReceived)
	s.Card(s.Send("instead", "--to", run, "--delivery", "interrupt"), api.LegReceived)
	w.Expect("instead")
	s.Agent(run, api.AgentIdle)
	s.UserRows()

	t.Log("its requests are the session's, under its name")
	s.Begin(claudetest.Bash("touch by-run"), "--to", run)
	request := s.Request(api.PermissionRequest)
	equal(t, "who asks", request.Agent, s.Agent(run, api.AgentWaiting).Name)
	s.Answer(request, api.Allow)
	hasFile(t, w, "by-run")
	s.Agent(run, api.AgentIdle)

	t.Log("it is never freer than its session, and starts no runs")
	fails(t, w.Try("run", "start", s.ID, "delegate", "--mode", "acceptEdits", "x"), api.RunTooLoose)
	fails(t, s.Try("send", "--to", run, "--mode", "acceptEdits", "x"), api.RunTooLoose)
	s.Begin(claudetest.Bash("kaiwu run start "+s.ID+" plan x"), "--to", run)
	s.Answer(s.Request(api.PermissionRequest), api.Allow)
	s.Agent(run, api.AgentIdle)
	contains(t, toolResult(w), wording("en", api.RunInRun))

	t.Log("a message on its way when it stops fails, and keeps its text")
	s.Begin(claudetest.Steps("@say working", "@gate never"), "--to", run)
	late := s.Send("too late", "--to", run, "--delivery", "queue")
	s.Held(late, api.ForBusy)
	w.Kaiwu("run", "stop", s.ID, run)
	s.Agent(run, api.AgentStopped)
	hasProblem(t, s.Pending(late, api.Undelivered).Problem, api.RecipientGone)
	s.Card(late, api.LegFailed)
	s.Queue("rm", late)
	s.Ask("the lead got none of it")
}

func TestBoundedRunEndsWhenNothingWaitsForIt(t *testing.T) {
	w := parallelWorld(t)
	s := w.Start()
	run := startRun(w, s, api.DelegateRun, claudetest.Steps("@say working", "@gate never"), "--bounded")
	s.Begin(claudetest.Steps("@say second", "@gate second"), "--to", run, "--delivery", "interrupt")
	s.Send("@say third", "--to", run)
	s.Recipients("lead", run)
	w.Model.Open("second")
	w.Expect("@say third")
	s.Await("the run to leave the recipients", func(now api.Session) bool {
		if listed := len(now.Recipients) == 2; listed && now.Agents[0].State != api.AgentWorking {
			t.Fatalf("the run is %s and still a recipient", now.Agents[0].State)
		}
		return len(now.Recipients) == 1
	})
	contains(t, s.Agent(run, api.AgentDone).Run.Result, "third")
}

func TestSessionHasAtMostEightRunsAndStopsThem(t *testing.T) {
	w := parallelWorld(t)
	s := w.Start()
	for i := range api.MaxRuns {
		startRun(w, s, api.DelegateRun, "task "+strings.Repeat("i", i+1))
	}
	fails(t, w.Try("run", "start", s.ID, "plan", "a ninth"), api.TooManyRuns)
	fails(t, w.Try("run", "start", s.ID, "audit", "x"), api.UnknownRunKind)
	s.Do("stop")
	w.Eventually("only the engine to be left", func() bool { return len(w.Processes()) == 1 })
	for _, run := range s.Show().Agents {
		equal(t, "the run's state", run.State, api.AgentStopped)
	}
	fails(t, w.Try("run", "start", s.ID, "plan", "x"), api.NotRunning)
}

func TestLeadWorksRunsThroughItsTools(t *testing.T) {
	for _, runtime := range []api.Runtime{api.Terminal, api.SDK} {
		t.Run(string(runtime), func(t *testing.T) {
			w := parallelWorld(t)
			w.Runtime = runtime
			s := w.Start()
			use := func(tool, input string) string {
				t.Helper()
				s.Begin("@tool mcp__kaiwu__" + tool + " " + input)
				request := s.Request(api.PermissionRequest)
				contains(t, request.Title, tool)
				s.Answer(request, api.Allow)
				s.Idle()
				log := s.AwaitLog("the result", func(log []api.Entry) bool {
					return slices.ContainsFunc(log, func(e api.Entry) bool { return strings.HasSuffix(e.Tool.Name, tool) && e.Tool.Done })
				})
				return log[slices.IndexFunc(log, func(e api.Entry) bool { return strings.HasSuffix(e.Tool.Name, tool) })].Tool.Result
			}
			s.Ask("the tools have connected by now")
			run := regexp.MustCompile(`run (\w+)`).FindStringSubmatch(use("start_run", `{"kind":"delegate","task":"first task"}`))[1]
			w.Expect("first task")
			use("message_run", `{"run":"`+run+`","text":"second task"}`)
			w.Expect("second task")
			contains(t, use("wait_run", `{"run":"`+run+`"}`), "ECHO second task")
			use("stop_run", `{"run":"`+run+`"}`)
			s.Agent(run, api.AgentStopped)
		})
	}
}

// The floor is a message to the lead of a session on the same runtime.
func BenchmarkSendToIdleRun(b *testing.B) {
	w := claudetest.NewWorld(b)
	w.Runtime = api.SDK
	s := w.Start()
	s.Ask("a first turn is slower")
	run := startRun(w, s, api.DelegateRun, "a first turn is slower")
	var toRun, toLead samples
	for round := 0; b.Loop(); round++ {
		for to, times := range map[string]*samples{run: &toRun, api.Lead: &toLead} {
			s.Idle()
			s.Agent(run, api.AgentIdle)
			rest()
			start := time.Now()
			s.Begin(fmt.Sprint("message ", round), "--to", to)
			times.add(start, w.LastPrompt().Time)
		}
	}
	reportAgainstFloor(b, toRun, toLead)
}
