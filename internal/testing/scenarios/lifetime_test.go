package scenarios

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

func TestCompatStopLeavesNothingBehind(t *testing.T) {
	w := parallelWorld(t)
	w.User.ClaudeSettings(allowBash)
	w.WriteFile(w.Path("daemon"), "#!/bin/sh\nnohup sleep 601 >/dev/null 2>&1 &\n")
	s := w.Start()
	h := s.Attach()
	s.Ask(claudetest.Bash("./daemon"))
	s.Begin(`@tool Bash {"command":"sleep 602","run_in_background":true}`)
	for _, seconds := range []string{"601", "602"} {
		sleep := regexp.MustCompile(`^(sleep|.*sleep\.exe"?) ` + seconds + `$`)
		w.Eventually("sleep "+seconds, func() bool {
			return slices.ContainsFunc(w.Processes(), func(p claudetest.Process) bool { return sleep.MatchString(p.CommandLine) })
		})
	}
	conversation := s.Show().ClaudeSession

	s.Do("stop")
	h.Exit()
	stopped := s.Show()
	equal(t, "the state", stopped.State, api.Stopped)
	equal(t, "the process", stopped.PID, 0)
	engine := w.Engine()
	w.Eventually("only the engine to be left", func() bool {
		return !slices.ContainsFunc(w.Processes(), func(p claudetest.Process) bool {
			parent, _ := p.Ppid()
			isItsConsole := parent == engine.Pid && strings.Contains(p.CommandLine, "conhost.exe") // on Windows
			return p.Pid != engine.Pid && !isItsConsole
		})
	})
	for _, path := range filesUnder(w, w.KaiwuHome().SocketDir()) {
		if info, err := os.Stat(path); err == nil && info.Mode()&os.ModeSocket != 0 && path != w.KaiwuHome().EngineSocket() {
			t.Errorf("the socket %s is left", path)
		}
	}

	t.Log("removing the session keeps Claude's transcript")
	s.Do("rm")
	equal(t, "the number of sessions", len(w.Sessions()), 0)
	transcripts, err := filepath.Glob(filepath.Join(w.Home, ".claude", "projects", "*", conversation+".jsonl"))
	w.Check(err)
	equal(t, "the number of transcripts", len(transcripts), 1)
}

func TestCrashShowsTheLastScreenAndResumes(t *testing.T) {
	w := parallelWorld(t)
	s := w.Start()
	s.Ask("before the crash")
	w.Eventually("the reply on the screen", func() bool { return strings.Contains(s.Do("screen"), "ECHO before the crash") })
	s.Do("set", "--mode", "plan")

	w.Check(s.Claude().Kill())
	contains(t, s.State(api.Failed).LastScreen, "ECHO before the crash")
	contains(t, s.Show().Error, "resume")
	s.Held(s.Send("while it is down"), api.ForStopped)

	s.Do("resume")
	w.Expect("while it is down")
	equal(t, "the mode", s.Idle().Mode, api.ModePlan)
	s.UserRows("before the crash", "while it is down")
}

func TestHeldMessagesSurviveAReboot(t *testing.T) {
	w, s, h := attached(t)
	s.Ask("before")
	s.UserRows("before")
	h.Draft("in the way")
	first := s.Send("第一条")
	s.Send("second")
	s.Held(first, api.ForDraft)

	// As at a power cut, none of them gets to see another one end.
	processes := w.Processes()
	for _, process := range processes {
		_ = process.Suspend() // a hook may have just ended
	}
	for _, process := range processes {
		_ = process.Kill()
	}
	w.Eventually("everything to be gone", func() bool { return len(w.Processes()) == 0 })

	equal(t, "the state", s.Ended().State, api.Stopped)
	s.Held(first, api.ForStopped)
	s.Do("resume")
	w.Expect("第一条", "second")
	s.Idle()
	s.UserRows("before", "第一条", "second")
}

func TestSuspendedKaiwuMarksNothingDead(t *testing.T) {
	w := parallelWorld(t)
	s := w.Start()
	s.Ask("before")
	claude := s.Claude()
	kaiwu := slices.DeleteFunc(w.Processes(), func(p claudetest.Process) bool { return p.Pid == claude.Pid })
	for _, process := range kaiwu {
		_ = process.Suspend() // a hook may have just ended
	}
	send := kaiwuAfter(w, 0, "send", s.ID, "sent to a sleeping engine")
	time.Sleep(12 * time.Second) // long enough for any lease or heartbeat to run out
	for _, process := range kaiwu {
		_ = process.Resume()
	}

	(<-send).OK()
	w.Expect("sent to a sleeping engine")
	equal(t, "Claude's process", s.Idle().PID, int(claude.Pid))
	s.Ask("that was all")
}

func TestOneConversationNeverGetsTwoClaudes(t *testing.T) {
	w := parallelWorld(t)
	s := w.Start()
	s.Ask("hello")
	conversation := s.Show().ClaudeSession
	fails(t, s.Try("resume"), api.AlreadyRunning)
	fails(t, w.TryNew("--resume", conversation), api.ConversationOpen)

	t.Log("of two resumes at once, one wins")
	s.Do("stop")
	first, second := kaiwuAfter(w, 0, "resume", s.ID), kaiwuAfter(w, 0, "resume", s.ID)
	equal(t, "the sum of their exit statuses", (<-first).Status+(<-second).Status, 1)
	s.Ask("once")

	t.Log("a Claude that the user started without Kaiwu counts too")
	s.Do("stop")
	plain := w.Terminal("claude", "--resume", conversation)
	plain.See("ECHO once")
	plain.Submit("in plain Claude")
	w.Expect("in plain Claude")
	fails(t, s.Try("resume"), api.ConversationOpen)
}
