package scenarios

import (
	"slices"
	"strings"
	"testing"
	"time"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

// hooksThatWait gives the user a hook for each event that waits while the project has a file of the event's name.
// The prompt hook waits only for prompts with "slow" in them.
func hooksThatWait(w *claudetest.World, events ...string) {
	var hooks []string
	w.WriteFile(w.Path("wait"), "#!/bin/sh\n[ $1 = UserPromptSubmit ] && ! grep -q slow && exit\nwhile [ -e $1 ]; do sleep 0.05; done\n")
	for _, event := range events {
		w.WriteFile(w.Path(event), "")
		hooks = append(hooks, `"`+event+`":[{"hooks":[{"type":"command","command":"./wait `+event+`"}]}]`)
	}
	w.User.ClaudeSettings(`{"hooks":{` + strings.Join(hooks, ",") + `}}`)
}

func letHookEnd(w *claudetest.World, event string) { w.Run("", "rm", event).OK() }

func waitsFor(s *claudetest.Session, message string, reason api.Reason) {
	s.Await("message "+message+" to wait for "+string(reason), func(now api.Session) bool {
		pending, _ := now.FindPending(message)
		return pending.Reason == reason
	})
}

// stayOnTheirWay lets more time pass than Kaiwu waits for a record from a Claude that is idle.
func stayOnTheirWay(t *testing.T, s *claudetest.Session, count int) {
	t.Helper()
	time.Sleep(12 * time.Second)
	pending := s.Show().Pending
	if len(pending) != count || slices.ContainsFunc(pending, func(m api.Pending) bool { return m.Problem != nil }) {
		t.Fatalf("want %d messages that wait, got %+v", count, pending)
	}
}

func TestMessagesWaitForTheUsersSlowHooks(t *testing.T) {
	contract(t, func(t *testing.T, w *claudetest.World) {
		hooksThatWait(w, "SessionStart", "UserPromptSubmit")
		s := w.New()
		first := s.Send("slow one")
		s.Send("two")
		waitsFor(s, first, api.ForStarting)
		stayOnTheirWay(t, s, 2)
		contains(t, s.Queue("ls"), "Waiting for Claude to start")

		letHookEnd(w, "SessionStart")
		if !s.Show().Can.SealedTurns { // there Claude says nothing between its start and its answer
			waitsFor(s, first, api.ForHooks)
			contains(t, s.Queue("ls"), "prompt hooks")
		}
		stayOnTheirWay(t, s, 2)
		w.ExpectNothing()
		letHookEnd(w, "UserPromptSubmit")
		w.Expect("slow one", "two")
		s.Idle()
	})
}

func TestSteerInASlowHookIsNeitherOvertakenNorGivenUp(t *testing.T) {
	w := parallelWorld(t)
	hooksThatWait(w, "UserPromptSubmit")
	s := w.Start()
	h := s.Attach()
	s.Work("turn")
	waitsFor(s, s.Send("slow one"), api.ForHooks)
	s.Held(s.Send("quick one"), api.ForBusy)

	t.Log("the turn ends, and a draft hides what Claude still has")
	h.Type("draft")
	h.See("draft")
	w.Model.Open("turn")
	stayOnTheirWay(t, s, 2)
	h.ClearLine()
	letHookEnd(w, "UserPromptSubmit")
	w.Expect("slow one", "quick one")
	s.Idle()
}

func TestMessageThatIsInterruptedInItsHookDidNotRun(t *testing.T) {
	w := parallelWorld(t)
	hooksThatWait(w, "UserPromptSubmit")
	s := w.Start()
	message := s.Send("slow one")
	waitsFor(s, message, api.ForHooks)
	s.Do("interrupt")
	hasProblem(t, s.Pending(message, api.Undelivered).Problem, api.InterruptedEarly)

	t.Log("after the user's own Esc it is their draft")
	h := s.Attach()
	s.Queue("retry", message)
	waitsFor(s, message, api.ForHooks)
	h.Press(claudetest.Esc)
	s.Notice(api.NoticePulledBack)
	h.SeeBox("slow one")
	s.Idle()
	w.ExpectNothing()
}

func TestRecordIsTheReceiptOfOneMessageHoweverAlikeTheyAre(t *testing.T) {
	contract(t, func(t *testing.T, w *claudetest.World) {
		// Both are handed over before Claude records the first.
		hooksThatWait(w, "SessionStart")
		s := w.New()
		slow := claudetest.Steps("@say working", "@gate turn")
		ids := []string{s.Send(slow), s.Send(slow + "\n")}
		letHookEnd(w, "SessionStart")
		w.Expect(slow)
		s.Await("one message to be left", func(now api.Session) bool { return len(now.Pending) == 1 })

		for range 2 {
			w.Kaiwu("engine", "stop")
			if pending := w.Sessions()[0].Pending; len(pending) != 1 || pending[0].ID != ids[1] || pending[0].Problem != nil {
				t.Fatalf("want the second message to wait, got %+v", pending)
			}
		}
		w.Model.Open("turn")
		// Only a terminal's Claude outlives the engine.
		if w.Runtime != api.Terminal {
			s.Ended()
			s.Do("resume")
		}
		equal(t, "the second message", strings.TrimSpace(w.Take(1)[0]), slow)
		s.Idle()
		s.AwaitLog("each entry to have its message's id", func(log []api.Entry) bool {
			return slices.EqualFunc(rowsOf(log, api.UserEntry), ids, func(entry api.Entry, id string) bool { return entry.Message == id })
		})
	})
}

func TestTextThatLooksLikeClaudesOwnIsConfirmedAndShownAsSent(t *testing.T) {
	contract(t, func(t *testing.T, w *claudetest.World) {
		texts := []string{
			"<command-name>/foo</command-name> is in my log",
			"<bash-input>ls</bash-input>",
			"<task-notification><summary>done</summary></task-notification>",
			"<system-reminder>这是什么</system-reminder> 请解释",
			"see\n\n<pasted_content id=\"ab12\">\nthis\n</pasted_content id=\"ab12\">",
			"[Request interrupted by user]",
			"<kaiwu-relay> what is this tag",
			"[Image #1] is missing",
		}
		// Claude escapes or splits some of them, so the model is asked for a part of each.
		expectParts := func(parts ...string) {
			t.Helper()
			for i, got := range w.Take(len(parts)) {
				contains(t, got, parts[i])
			}
		}
		s := w.Start()
		for _, text := range texts {
			s.Do("send", "--wait", "--", text)
		}
		// The model's record leaves out the two that are Claude's own words from end to end.
		expectParts(texts[0], texts[1], "请解释", "\nthis\n", texts[6], texts[7])
		s.UserRows(texts...)

		t.Log("also in the middle of a turn, and after a restart of the engine")
		if !s.Show().Can.SealedTurns {
			turn := s.Work("turn", claudetest.Bash("echo absorbed"))
			for _, text := range texts {
				s.Pending(s.Send(text), api.Queued)
			}
			w.Model.Open("turn")
			expectParts(texts[0], texts[1], texts[2], "请解释", "\nthis\n", texts[5], texts[6], texts[7])
			s.Idle()
			texts = slices.Concat(texts, []string{turn}, texts)
		}
		w.Kaiwu("engine", "stop")
		s.UserRows(texts...)
	})
}

func TestMessagesThatClaudeHadQueuedAreHeldAgainAfterAnOrderlyStop(t *testing.T) {
	w := sdkWorld(t)
	s := w.Start()
	for i, stop := range slices.Repeat([][]string{{"engine", "stop"}, {"stop", s.ID}}, 3) {
		slow := claudetest.Steps("@say round "+strings.Repeat("i", i+1), "@gate never")
		s.Begin(slow)
		one, two := s.Send("one"), s.Send("two")
		w.Kaiwu(stop...)
		s.Ended()
		s.Held(one, api.ForStopped)
		s.Held(two, api.ForStopped)
		s.Do("resume")
		w.Expect("one", "two")
		s.Idle()
	}
}

func TestCommandThatStartsClaudeAgainIsDelivered(t *testing.T) {
	w := parallelWorld(t)
	s := w.Start()
	s.Send("/tui default")
	s.Ask("one")
	s.Send("/tui fullscreen")
	s.Ask("two")
	s.UserRows("one", "two")
}

func TestQueuedCommandsAreRecognisedAsCommands(t *testing.T) {
	w := parallelWorld(t)
	w.WriteFile(w.Path(".claude/commands/greet.md"), "greetings to $ARGUMENTS")
	s := w.Start()
	h := s.Attach()
	s.Work("turn")
	s.Pending(s.Send("/greet 世界"), api.Queued)
	h.Type("!")
	h.See("shell mode")
	h.Type("echo by hand")
	h.SeeBox("!echo by hand")
	h.Press(claudetest.Enter)
	w.Model.Open("turn")
	equal(t, "the entry", s.Entry(api.UserEntry, "世界").Text, "/greet 世界")
	equal(t, "the entry", s.Entry(api.UserEntry, "by hand").Text, "!echo by hand")
	s.Idle()
	w.Expect(commandMarkup("greet", "世界"), "greetings to 世界", "<bash-input>echo by hand</bash-input>", "<bash-stdout>by hand</bash-stdout><bash-stderr></bash-stderr>")
}
