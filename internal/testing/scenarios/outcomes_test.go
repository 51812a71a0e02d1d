package scenarios

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

var waitedTurns = flag.Int("turns", 30, "how many turns to wait for back to back")

// ending is one way for a turn to go, and what `send --wait` has to say of it.
type ending struct {
	script string
	// interrupt is the moment at which the turn is interrupted, if it is.
	interrupt func(*claudetest.World, *claudetest.Session)
	outcome   api.Outcome
	stdout    string
	stderr    string
}

func endings(mark string) []ending {
	const cutShort = "before the reply was complete"
	asked := func(w *claudetest.World, _ *claudetest.Session) {
		w.AwaitModel("the prompt", func(prompts []claudetest.Prompt) bool {
			return len(prompts) > 0 && strings.Contains(prompts[len(prompts)-1].LastText(), mark)
		})
	}
	return []ending{
		{script: "plain " + mark, outcome: api.Completed, stdout: "ECHO plain " + mark},
		{script: claudetest.Steps("@say before", claudetest.Bash("echo "+mark)), outcome: api.Completed, stdout: "DONE"},
		{script: claudetest.Steps("@fail 429 now", mark), outcome: api.Errored, stderr: "scripted failure"},
		{
			script: claudetest.Steps("@say half "+mark, "@gate never"), outcome: api.Interrupted, stdout: "half " + mark, stderr: cutShort,
			interrupt: func(_ *claudetest.World, s *claudetest.Session) { s.Entry(api.AssistantEntry, "half "+mark) },
		},
		{
			script: claudetest.Bash("touch " + mark + "; sleep 600"), outcome: api.Interrupted, stderr: cutShort,
			interrupt: func(w *claudetest.World, _ *claudetest.Session) {
				w.Eventually("the tool to run", func() bool { return w.Exists(mark) })
			},
		},
		{script: claudetest.Steps("@gate never", mark), outcome: api.Interrupted, stderr: cutShort, interrupt: asked},
	}
}

func (e ending) check(t *testing.T, w *claudetest.World, s *claudetest.Session) {
	t.Helper()
	waiting := kaiwuAfter(w, 0, "send", s.ID, "--wait", "--", e.script)
	if e.interrupt != nil {
		e.interrupt(w, s)
		s.Do("interrupt")
	}
	result := <-waiting
	if e.outcome == api.Completed {
		result.Exits(0)
	} else {
		result.Exits(1, e.stderr)
	}
	equal(t, "the reply to "+e.script, strings.TrimSpace(result.Stdout), e.stdout)
	w.Expect(e.script)
}

func TestCompatWaitReportsHowEachTurnEnded(t *testing.T) {
	contract(t, func(t *testing.T, w *claudetest.World) {
		w.User.ClaudeSettings(allowBash)
		s := w.Start()
		for i := range endings("") {
			e := endings(fmt.Sprintf("turn%d_", i))[i]
			e.check(t, w, s)
			s.AwaitLog("the outcome "+string(e.outcome), func(log []api.Entry) bool { return log[len(log)-1].Outcome == e.outcome })
		}
	})
}

func TestWaitsBackToBackReportTrueOutcomes(t *testing.T) {
	w := parallelWorld(t)
	w.User.ClaudeSettings(allowBash)
	s := w.Start()
	random := rand.New(rand.NewPCG(1, 2))
	for i := range *waitedTurns {
		// The turn with one tool is the quickest to end before its records are written.
		kinds := []int{0, 1, 1, 1, 1, 2, 2, 3, 4, 5}
		endings(fmt.Sprintf("turn%d_", i))[kinds[random.IntN(len(kinds))]].check(t, w, s)
	}
}

func TestWaitFollowsATurnThatAStopHookProlongs(t *testing.T) {
	contract(t, func(t *testing.T, w *claudetest.World) {
		w.WriteFile(w.Path("again"), "#!/bin/sh\ngrep -q '\"stop_hook_active\":true' && exit\nsleep 0.3; echo go on >&2; exit 2\n")
		w.User.ClaudeSettings(`{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"./again"}]}]}}`)
		s := w.Start()
		equal(t, "the reply", s.Do("send", "@say first", "--wait"), "first\n\nDONE")
		w.Expect("@say first")
	})
}

func TestWaitGetsItsOwnReplyAmongEqualMessages(t *testing.T) {
	contract(t, func(t *testing.T, w *claudetest.World) {
		w.User.ClaudeSettings(allowBash)
		s := w.Start()
		s.Work("turn")
		var waits []<-chan claudetest.Result
		for i, text := range []string{"a+b", "a-b", "a+b"} {
			waits = append(waits, kaiwuAfter(w, 0, "send", s.ID, text, "--delivery", "queue", "--wait"))
			s.Await("the message to be accepted", func(now api.Session) bool { return len(now.Pending) == i+1 })
		}
		w.Model.Open("turn")
		var replies []string
		for _, wait := range waits {
			replies = append(replies, (<-wait).OK())
		}
		if want := []string{"ECHO a+b", "ECHO a-b", "ECHO a+b"}; !slices.Equal(replies, want) {
			t.Fatalf("the replies are %q, want %q", replies, want)
		}
		w.Expect("a+b", "a-b", "a+b")
	})
}
