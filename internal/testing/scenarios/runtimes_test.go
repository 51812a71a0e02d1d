package scenarios

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/process"
	"kaiwu/internal/testing/claudetest"
)

func withoutTerminal(t *testing.T, scenario func(*testing.T, *claudetest.World)) {
	onRuntimes(t, scenario, api.SDK, api.Legacy)
}

func sdkWorld(t *testing.T) *claudetest.World {
	t.Helper()
	w := parallelWorld(t)
	w.Runtime = api.SDK
	return w
}

// wrapClaude makes Kaiwu start a script, in which $claude is the real Claude.
func wrapClaude(w *claudetest.World, script string) {
	wrapper := filepath.Join(w.Bin, "wrapper")
	w.WriteFile(wrapper, "#!/bin/sh\nclaude="+filepath.Join(w.Bin, "claude")+"\n"+script+"\n")
	w.Kaiwu("config", "set", "claude.path", wrapper)
}

func runs(w *claudetest.World, command string) bool {
	return slices.ContainsFunc(w.Processes(), func(p claudetest.Process) bool { return p.CommandLine == command })
}

func TestConversationMovesBetweenRuntimesWithItsHistory(t *testing.T) {
	w := parallelWorld(t)
	s := w.Session(w.Kaiwu("new"))
	equal(t, "the runtime with nothing set", s.Show().Runtime, api.SDK)
	s.Ask("first")
	conversation, said := s.Show().ClaudeSession, []string{"first"}

	t.Log("the setting is for new sessions only")
	w.Kaiwu("config", "set", "claude.unified_terminal", "true")
	s.Do("restart")
	equal(t, "the runtime", s.Idle().Runtime, api.SDK)

	for _, runtime := range []api.Runtime{api.Legacy, api.Terminal, api.SDK, api.Terminal, api.Legacy, api.SDK} {
		s.Do("restart", "--runtime", string(runtime))
		said = append(said, "on "+string(runtime))
		s.Ask(said[len(said)-1])
		s.UserRows(said...)
		equal(t, "the runtime", s.Show().Runtime, runtime)
		equal(t, "the conversation", s.Show().ClaudeSession, conversation)
	}

	t.Log("an id that Kaiwu cannot find, and one that Claude cannot")
	const unknown = "0b5e7d1c-0000-4000-8000-000000000000"
	w.Runtime = api.SDK
	fails(t, w.TryNew("--resume", unknown), api.UnknownConversation)
	w.WriteFile(filepath.Join(w.Home, ".claude", "projects", "other", unknown+".jsonl"), strings.Repeat("too much to check\n", 100_000))
	refused := w.New(w.Project, "--resume", unknown, "--prompt", "not to be lost")
	endsWith(t, refused, api.ClaudeExited, unknown)
	equal(t, "the message", refused.Show().Pending[0].State, api.Held)
}

func TestClaudeEndsWithTheEngineAndTheNextMessageResumes(t *testing.T) {
	withoutTerminal(t, func(t *testing.T, w *claudetest.World) {
		w.User.ClaudeSettings(allowBash)
		w.WriteFile(w.Path("daemon"), "#!/bin/sh\nsetsid sleep 603 >/dev/null 2>&1 &\n")
		w.Setenv(process.DetachedVariable, "1") // as in a terminal app that Kaiwu opened
		s := w.Start()
		said := []string{claudetest.Bash("./daemon")}
		s.Ask(said[0])
		w.Eventually("what a turn started to outlast the turn", func() bool { return runs(w, "sleep 603") })

		for name, endEngine := range map[string]func(){
			"killed":  func() { w.Check(w.Engine().Kill()) },
			"stopped": func() { w.Kaiwu("engine", "stop") },
		} {
			turn := s.Work(name)
			if s.Show().Can.SealedTurns {
				s.Held(s.Send("waiting", "--delivery", "queue"), api.ForBusy)
			} else {
				s.Pending(s.Send("waiting"), api.Queued)
			}
			endEngine()
			w.Eventually("everything to end with the engine", func() bool { return len(w.Processes()) == 0 })
			w.ExpectNothing()

			equal(t, "the reply", s.Do("send", "next", "--delivery", "queue", "--wait"), "ECHO next")
			w.Expect("waiting", "next")
			said = append(said, turn, "waiting", "next")
			s.UserRows(said...)
		}
		equal(t, "the turns marked as cut off", strings.Count(s.Do("log"), wording("en", api.NoticeCutOff)), 2)

		t.Log("not from an environment that leads to another account")
		w.Check(w.Engine().Kill())
		w.Setenv("ANTHROPIC_AUTH_TOKEN", "another-made-up-token")
		s.Held(s.Send("elsewhere"), api.ForStopped)
		s.Notice(api.OtherBackend)
		s.Do("resume", "--any-backend")
		w.Expect("elsewhere")
		s.Idle()

		t.Log("and not after the user has stopped it, which ends all that it started")
		s.Ask(said[0])
		w.Eventually("the daemon", func() bool { return runs(w, "sleep 603") })
		s.Do("stop")
		equal(t, "whether the daemon runs", runs(w, "sleep 603"), false)
		w.Kaiwu("engine", "stop")
		s.Held(s.Send("stays"), api.ForStopped)
	})
}

func TestMessageForAClaudeThatWasStillStartingIsHeldAgain(t *testing.T) {
	w := parallelWorld(t)
	w.Runtime = api.Legacy
	wrapClaude(w, `[ -e slow ] && rm slow && exec sleep 603; exec $claude "$@"`)
	s := w.Start()
	s.Ask("first")
	w.WriteFile(w.Path("slow"), "")
	second := s.Send("second")
	w.Eventually("the slow start", func() bool { return runs(w, "sleep 603") })
	w.Check(w.Engine().Kill())
	s.Held(second, api.ForStopped)
	s.Do("resume")
	w.Expect("second")
	s.UserRows("first", "second")
}

func TestMessageThatRanOffTheRecordIsNotHeldAgain(t *testing.T) {
	w := sdkWorld(t)
	wrapClaude(w, `[ -e mute ] && exec $claude --no-session-persistence "$@"; exec $claude "$@"`)
	s := w.Start()
	s.Ask("first")
	w.WriteFile(w.Path("mute"), "")

	t.Log("the session is stopped in the middle of its turn")
	s.Do("restart")
	cutOff := s.Send("@gate never")
	w.Expect("@gate never")
	s.Do("stop")
	s.Pending(cutOff, api.Unconfirmed)
	s.Queue("rm", cutOff)

	t.Log("the engine is killed after its turn")
	s.Do("resume")
	answered := s.Send("second")
	w.Expect("second")
	s.Pending(answered, api.Unconfirmed)
	w.Check(w.Engine().Kill())
	equal(t, "its state", s.Ended().Pending[0].State, api.Unconfirmed)
}

func TestMessageBehindAClearThatNoEngineSawIsNotHeldAgain(t *testing.T) {
	w := sdkWorld(t)
	s := w.Start()
	s.Work("turn")
	s.Send("/clear")
	s.Pending(s.Send("after"), api.Queued)
	engine := w.Engine()
	w.Check(engine.Suspend())
	w.Model.Open("turn")
	w.Expect("after")
	w.Check(engine.Kill())
	equal(t, "its state", s.Ended().Pending[1].State, api.Unconfirmed)
}

func TestRecordOfOneMessageIsNoReceiptForAnEqualOne(t *testing.T) {
	w := sdkWorld(t)
	s := w.Start()
	s.Ask("first")
	claude, same := s.Claude(), claudetest.Steps("@say working", "@gate never")
	w.Check(claude.Suspend())
	s.Send(same)
	second := s.Send(same)
	s.Pending(second, api.Typed)
	w.Check(claude.Resume())
	s.Await("the first to be delivered", func(now api.Session) bool { return len(now.Pending) < 2 })
	w.Expect(same)
	w.Check(w.Engine().Kill())
	equal(t, "the number of pending messages", len(s.Ended().Pending), 1)
}

func TestTrustIsInheritedAsClaudeInheritsIt(t *testing.T) {
	w := sdkWorld(t)
	asks := func(dir string) {
		t.Helper()
		s := w.New(dir)
		equal(t, "Claude's process", s.State(api.Waiting).PID, 0)
		s.Answer(s.Request(api.TrustRequest), api.Trust)
		s.Idle()
		s.Do("stop")
	}
	w.Check(os.MkdirAll(w.Path("below/repository/.git"), 0o700))
	w.Check(os.Symlink(w.Folder("elsewhere"), w.Path("link")))
	w.Start(w.Path("below")).Do("stop")
	asks(w.Path("below/repository"))
	asks(w.Path("link"))
	asks(w.Home)
	asks(w.Home)
	w.Check(os.Mkdir(w.Home+"/downloads", 0o700))
	asks(w.Home + "/downloads")

	t.Log("Kaiwu's record outlasts the engine, and the policies apply")
	w.Kaiwu("engine", "stop")
	w.Kaiwu("config", "set", "claude.workspace_trust", "reject")
	w.Start(w.Folder("elsewhere")).Do("stop")
	endsWith(t, w.New(w.Folder("rejected")), api.TrustRejected)
	w.Kaiwu("config", "set", "claude.workspace_trust", "trust")
	w.Start(w.Folder("rejected")).Do("stop")

	var state struct {
		Projects map[string]struct{ HasTrustDialogAccepted bool }
	}
	w.Check(json.Unmarshal([]byte(w.ReadFile(w.Home+"/.claude.json")), &state))
	for dir, project := range state.Projects {
		equal(t, "Claude's own trust in "+dir, project.HasTrustDialogAccepted, dir == w.Project)
	}
}

func TestFailedHandshakeFallsBackToLegacy(t *testing.T) {
	w := sdkWorld(t)
	wrapClaude(w, `echo "error: broken" >&2; exit 1`)
	s := w.New("--prompt", "not to be lost")
	endsWith(t, s, api.ClaudeExited, "error: broken")
	equal(t, "the runtime, since legacy did no better", s.Show().Runtime, api.SDK)

	wrapClaude(w, `case "$*" in *--input-format*) echo "error: unknown option '--input-format'" >&2; exit 1; esac; exec "$claude" "$@"`)
	s.Do("resume")
	w.Expect("not to be lost")
	equal(t, "the runtime", s.Idle().Runtime, api.Legacy)
	contains(t, s.Do("log"), wording("en", api.NoticeFallback), "unknown option '--input-format'")

	t.Log("but not where that would drop the user's advanced options")
	w.Kaiwu("config", "set", "claude.advanced_options", `{"disallowedTools": ["Bash"]}`)
	endsWith(t, w.New("--prompt", "never sent"), api.ClaudeExited, "unknown option")
	w.ExpectNothing()
}

func TestRunKeepsItsBriefingWhenItFallsBack(t *testing.T) {
	w := sdkWorld(t)
	wrapClaude(w, `case "$*" in *--input-format*briefing.md*) exit 1; esac; exec "$claude" "$@"`)
	startRun(w, w.Start(), api.PlanRun, "make a plan")
	contains(t, w.LastPrompt().System, "You are making a plan")
}

func TestCommandWithAChineseNameIsDelivered(t *testing.T) {
	contract(t, func(t *testing.T, w *claudetest.World) {
		w.WriteFile(w.Path(".claude/commands/审查.md"), "greetings to $ARGUMENTS")
		s := w.Start()
		s.Send("/审查 世界")
		expectCommand(w, "审查", "世界", "greetings to 世界")
		equal(t, "the pending messages", len(s.Idle().Pending), 0)
	})
}

func TestGarbledAndHugeLinesCostNothingButANotice(t *testing.T) {
	withoutTerminal(t, func(t *testing.T, w *claudetest.World) {
		huge := strings.Repeat("x", 10<<20)
		w.WriteFile(w.Path("lines"), `{"type":"new","data":"`+huge+"\"}\n"+`{"type":"assistant","cut`+huge+"\n\xff\xfe\n")
		wrapClaude(w, `cat lines; exec "$claude" "$@"`)
		s := w.New("--prompt", "hello")
		w.Expect("hello")
		contains(t, s.Notice(api.NoticeGarbled).Notice.Args.Detail, `"cut`)
		s.Idle()
		long := strings.Repeat("长\t", api.MaxMessageBytes/4-1) + "完"
		s.Ask(long)
		s.UserRows("hello", long)
	})
}

func TestWithoutHooksTheConversationStillWorks(t *testing.T) {
	withoutTerminal(t, func(t *testing.T, w *claudetest.World) {
		w.User.ClaudeSettings(`{"disableAllHooks":true}`)
		s := w.Start()
		equal(t, "the reply", s.Do("send", "hello", "--wait"), "ECHO hello")
		w.Expect("hello")
		s.Begin(claudetest.Bash("touch asked"))
		if w.Runtime == api.SDK {
			s.Answer(s.Request(api.PermissionRequest), api.Deny)
		} else {
			s.Notice(api.NoticeHooksOff)
		}
		s.Idle()
		noFile(t, w, "asked")
	})
}

func TestInterruptClosesTheOpenRequest(t *testing.T) {
	withoutTerminal(t, func(t *testing.T, w *claudetest.World) {
		s := w.Start()
		request := askToTouch(s, "asked")
		s.Do("interrupt")
		s.Idle()
		fails(t, s.Try("answer", api.Allow, "--request", request.ID), api.RequestClosed)
		s.Ask("that was all")
		noFile(t, w, "asked")
	})
}

func TestMissingLoginIsNamedWithoutATerminal(t *testing.T) {
	withoutTerminal(t, func(t *testing.T, w *claudetest.World) {
		w.Unsetenv("ANTHROPIC_AUTH_TOKEN")
		s := w.New("--prompt", "hello")
		hasProblem(t, s.Idle().Problem, api.LoggedOut)
	})
}

func TestUsageAddsUpOverTheConversation(t *testing.T) {
	withoutTerminal(t, func(t *testing.T, w *claudetest.World) {
		s := w.Start()
		s.Ask("one request")
		costOfOne := s.Show().Usage.CostUSD
		s.Do("restart")
		s.Ask(claudetest.Steps("@say two", claudetest.Bash("echo requests")))
		s.Send("/compact")
		s.Notice(api.NoticeCompacted)
		s.Idle()
		s.Ask("a fourth")
		s.Do("stop")
		// The scripted model reports 100 tokens in and 10 out for every request.
		usage := s.Show().Usage
		equal(t, "the tokens", [3]int{usage.InputTokens, usage.OutputTokens, usage.ContextTokens}, [3]int{400, 40, 110})
		if costOfOne <= 0 || usage.CostUSD < 3.9*costOfOne {
			t.Fatalf("one request cost %v, and four %v", costOfOne, usage.CostUSD)
		}
		contains(t, s.Do("show"), "110 / 1000000", "$0.00")
	})
}
