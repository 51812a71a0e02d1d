package scenarios

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

// The contract is what holds on every runtime. Its steps may ask what a session can do, and never which runtime it has.

func onRuntimes(t *testing.T, scenario func(*testing.T, *claudetest.World), runtimes ...api.Runtime) {
	t.Parallel()
	for _, runtime := range runtimes {
		t.Run(string(runtime), func(t *testing.T) {
			w := parallelWorld(t)
			w.Runtime = runtime
			scenario(t, w)
		})
	}
}

func contract(t *testing.T, scenario func(*testing.T, *claudetest.World)) {
	onRuntimes(t, scenario, api.Terminal, api.SDK, api.Legacy)
}

func rowsOf(log []api.Entry, kind api.EntryKind) []api.Entry {
	return slices.DeleteFunc(slices.Clone(log), func(entry api.Entry) bool { return entry.Kind != kind })
}

func TestCompatContractConversation(t *testing.T) {
	contract(t, func(t *testing.T, w *claudetest.World) {
		s := w.Start()
		equal(t, "the reply", s.Do("send", "你好", "--wait"), "ECHO 你好")
		w.Expect("你好")

		t.Log("a reply streams in, and is then replaced by its record")
		streamed := s.Work("rest", "@say second line", claudetest.Bash("echo result"))
		equal(t, "streaming", s.Entry(api.AssistantEntry, "working on rest").Streaming, true)
		w.Model.Open("rest")
		s.Idle()
		log := s.AwaitLog("three recorded replies", func(log []api.Entry) bool {
			replies := rowsOf(log, api.AssistantEntry)
			return len(replies) == 3 && !slices.ContainsFunc(replies, func(reply api.Entry) bool { return reply.Streaming })
		})
		equal(t, "the tool's result", rowsOf(log, api.ToolEntry)[0].Tool.Result, "result")

		t.Log("an API error ends the turn, and not the session")
		s.Ask("@fail 400")
		s.Notice(api.NoticeAPIError)

		t.Log("text stays text")
		s.Send("!touch ran")
		contains(t, w.Take(1)[0], "!touch ran")
		s.Idle()
		noFile(t, w, "ran")
		equal(t, "the user's rows", len(rowsOf(s.AwaitLog("the log", func([]api.Entry) bool { return true }), api.UserEntry)), 4)
		s.Entry(api.UserEntry, streamed)

		if !s.Show().Can.Attach {
			fails(t, s.Try("attach"), api.NoTerminal)
		}
		s.Do("stop")
		s.Entry(api.AssistantEntry, "ECHO 你好")
	})
}

func TestContractCommands(t *testing.T) {
	contract(t, func(t *testing.T, w *claudetest.World) {
		w.WriteFile(w.Path(".claude/commands/greet.md"), "greetings to $ARGUMENTS")
		w.User.ClaudeSettings(`{"hooks":{"UserPromptSubmit":[{"hooks":[{"type":"command","command":"if grep -q forbidden; then echo not here >&2; exit 2; fi"}]}]}}`)
		s := w.Start()

		t.Log("an unknown command fails visibly, and can go as text")
		unknown := s.Send("/nosuch thing")
		hasProblem(t, s.Pending(unknown, api.Undelivered).Problem, api.UnknownCommand)
		w.ExpectNothing()
		s.Queue("text", unknown)
		w.Expect(`\/nosuch thing`)
		first := s.Idle().ClaudeSession

		s.Send("/greet 世界")
		expectCommand(w, "greet", "世界", "greetings to 世界")
		s.Idle()

		t.Log("what is sent after /clear goes into the new conversation")
		s.Send("/reset") // an alias of it
		s.Ask("anew", "--delivery", "queue")
		s.UserRows("anew")
		if s.Show().ClaudeSession == first {
			t.Fatal("the conversation is still the first one")
		}

		t.Log("a message that the user's hook stops has failed")
		hasProblem(t, s.Pending(s.Send("forbidden"), api.Undelivered).Problem, api.PromptBlocked)
		w.ExpectNothing()
	})
}

func TestContractSendingWhileBusy(t *testing.T) {
	contract(t, func(t *testing.T, w *claudetest.World) {
		s := w.Start()
		sealed := s.Show().Can.SealedTurns

		t.Log("steer")
		first := s.Work("first")
		if sealed {
			s.Ask("steer 甲")
			s.Notice(api.NoticeInterrupted)
			s.Ask("steer 乙")
		} else {
			s.Pending(s.Send("steer 甲"), api.Queued)
			s.Pending(s.Send("steer 乙"), api.Queued)
			w.ExpectNothing()
			w.Model.Open("first")
			w.Expect("steer 甲", "steer 乙")
			s.Idle()
		}

		t.Log("queue")
		second := s.Work("second")
		s.Held(s.Send("afterwards", "--delivery", "queue"), api.ForBusy)
		w.Model.Open("second")
		w.Expect("afterwards")
		s.Idle()

		t.Log("interrupt, ahead of what was waiting")
		third := s.Work("never")
		if sealed {
			s.Held(s.Send("earlier", "--delivery", "queue"), api.ForBusy)
		} else {
			s.Pending(s.Send("earlier"), api.Queued)
		}
		s.Send("urgent", "--delivery", "interrupt")
		w.Expect("urgent", "earlier")
		s.Idle()
		s.Notice(api.NoticeInterrupted)

		t.Log("interrupt, with no message")
		fourth := s.Work("never again")
		s.Do("interrupt")
		s.Idle()
		s.Ask("that was all")
		s.UserRows(first, "steer 甲", "steer 乙", second, "afterwards", third, "urgent", "earlier", fourth, "that was all")
		for _, reply := range rowsOf(s.AwaitLog("the log", func([]api.Entry) bool { return true }), api.AssistantEntry) {
			lacks(t, reply.Text, "No response requested")
		}
	})
}

func TestCompatContractRequests(t *testing.T) { onRuntimes(t, requestsContract, api.Terminal, api.SDK) }

// Older versions run no permission hook under -p, and deny the call.
func TestContractRequests(t *testing.T) { onRuntimes(t, requestsContract, api.Legacy) }

func requestsContract(t *testing.T, w *claudetest.World) {
	s := w.Start()
	allowed := askToTouch(s, "once")
	contains(t, allowed.Detail, "touch once")
	equal(t, "the state", s.Show().State, api.Waiting)
	s.Answer(allowed, api.Allow)
	hasFile(t, w, "once")
	s.Idle()

	denied := askToTouch(s, "denied")
	fails(t, s.Try("answer", api.Allow, "--request", allowed.ID), api.RequestClosed)
	s.Answer(denied, api.Deny, "--text", "不要动")
	w.AwaitModel("the reason", func([]claudetest.Prompt) bool { return strings.Contains(toolResult(w), "不要动") })
	s.Idle()
	noFile(t, w, "denied")

	t.Log("what is allowed for the session stays allowed in the next turn")
	w.WriteFile(w.Path("build"), "#!/bin/sh\necho built >> builds\n")
	build := claudetest.Bash(`./build "a, (b) Bash c"`)
	s.Begin(build)
	s.Answer(s.Request(api.PermissionRequest), api.AllowSession)
	s.Idle()
	s.Ask(build)
	equal(t, "the builds", w.ReadFile(w.Path("builds")), "built\nbuilt\n")
	noFile(t, w, ".claude/settings.local.json")

	t.Log("and no word of that command allows another")
	s.Answer(askToTouch(s, "another"), api.Deny)
	s.Idle()

	t.Log("a subagent's request names it")
	task := claudetest.Bash("touch delegated")
	s.Send(claudetest.Subagent(task))
	w.Expect(claudetest.Subagent(task), task)
	delegated := s.Request(api.PermissionRequest)
	equal(t, "the agent", delegated.Agent, "general-purpose")
	s.Answer(delegated, api.Allow)
	hasFile(t, w, "delegated")
}

func TestContractQuestionsAndPlans(t *testing.T) {
	contract(t, func(t *testing.T, w *claudetest.World) {
		s := w.Start("--mode", "plan")
		s.Ask("make a plan")
		planFile := w.LastPrompt().PlanFile
		s.Begin(`@tool AskUserQuestion {"questions":[{"question":"Which sizes?","header":"Sizes","multiSelect":true,"options":` +
			`[{"label":"Small","description":"s"},{"label":"Medium","description":"m"},{"label":"Large","description":"l"}]}]}`)
		if s.Show().Can.NoQuestions {
			s.Idle()
			contains(t, toolResult(w), "No such tool")
			return
		}
		s.Do("answer", "1", "3", "--request", s.Request(api.QuestionRequest).ID)
		s.Idle()
		contains(t, toolResult(w), "Small, Large")

		s.Ask(claudetest.Write(planFile, "# Plan\n1. 先写测试\n"))
		s.Begin("@tool ExitPlanMode {}")
		plan := s.Request(api.PlanRequest)
		contains(t, plan.Detail, "先写测试")
		s.Answer(plan, api.Approve, "--mode", "acceptEdits")
		s.Mode(api.ModeAcceptEdits)
	})
}

func TestContractControls(t *testing.T) {
	contract(t, func(t *testing.T, w *claudetest.World) {
		w.User.ClaudeSettings(ownDefaults)
		s := w.Start()
		fails(t, s.Try("set", "--model", "bogus"), api.UnknownModel)

		t.Log("model and effort wait for the turn's end, and the mode does only where turns are sealed")
		s.Work("turn", claudetest.Write(w.Path("in the turn"), "x"))
		s.Do("set", "--model", "sonnet", "--effort", "low")
		s.Do("set", "--mode", "acceptEdits")
		w.Model.Open("turn")
		if s.Show().Can.SealedTurns {
			s.Answer(s.Request(api.PermissionRequest), api.Allow)
		}
		hasFile(t, w, "in the turn")
		s.Idle()
		contains(t, w.LastPrompt().Model, "opus")

		for _, file := range []string{"after the turn", "after a restart"} {
			s.Ask(claudetest.Write(w.Path(file), "x"))
			hasFile(t, w, file)
			contains(t, w.LastPrompt().Model, "sonnet")
			equal(t, "the effort", w.LastPrompt().Effort, "low")
			shown := s.Show()
			contains(t, shown.Model, "sonnet")
			equal(t, "the mode", shown.Mode, api.ModeAcceptEdits)
			s.Do("restart")
		}
		w.User.ExpectSettingsUntouched()
	})
}

func TestContractOptionsApplyOrSaySo(t *testing.T) {
	contract(t, func(t *testing.T, w *claudetest.World) {
		w.Kaiwu("config", "set", "claude.max_thinking_tokens", "2000")
		s := w.Start("--model", "claude-sonnet-4-5")
		s.Ask("think")
		can := s.Show().Can
		equal(t, "whether the limit applied", w.LastPrompt().ThinkingBudget == 2000, can.Options)
		if can.Options {
			lacks(t, s.Do("log"), "max_thinking_tokens")
			s.Do("set", "--model", "opus")
			s.Ask("think again")
			s.Notice(api.NoticeThinkingIgnored)
		} else {
			s.Notice(api.NoticeOptionNotApplied)
		}
		equal(t, "whether it can rewind", can.Rewind, false)
		fails(t, s.Try("rewind"), api.NoCheckpoints)
	})
}

func TestContractClaudeDyingInMidTurn(t *testing.T) {
	contract(t, func(t *testing.T, w *claudetest.World) {
		s := w.Start()
		s.Ask("before")
		turn := s.Work("never")
		held := s.Send("held", "--delivery", "queue")
		w.Check(s.Claude().Kill())
		hasProblem(t, s.Ended().Problem, api.ClaudeExited)
		s.Held(held, api.ForStopped)

		t.Log("messages that waited together do not abort each other")
		s.Send("first")
		s.Send("second")
		s.Do("resume")
		expectInAnyOrder(t, w, "held", "first", "second")
		s.Idle()
		s.Entry(api.UserEntry, turn)
		s.Ask("that was all")
	})
}

func TestContractUntrustedFolderRunsNothingUntilItIsTrusted(t *testing.T) {
	contract(t, func(t *testing.T, w *claudetest.World) {
		dir := w.Folder("unknown")
		w.WriteFile(dir+"/.claude/settings.json", `{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"touch `+filepath.ToSlash(w.Path("ran"))+`"}]}]}}`)
		s := w.New(dir, "--prompt", "the first prompt")
		s.Answer(s.Request(api.TrustRequest), api.Reject)
		endsWith(t, s, api.TrustRejected)

		s.Do("resume")
		s.Request(api.TrustRequest)
		s.Do("stop")
		s.Do("resume")
		request := s.Request(api.TrustRequest)
		contains(t, request.Detail, "unknown")
		noFile(t, w, "ran")
		w.ExpectNothing()
		s.Answer(request, api.Trust)
		w.Expect("the first prompt")
		hasFile(t, w, "ran")

		t.Log("the answer lasts, and covers the folders below")
		w.Start(w.Folder("unknown/below"))
	})
}
