package terminal

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/claude/status"
	"kaiwu/engine/driver"
	"kaiwu/engine/evidence"
)

const (
	submitKeys = "\x18\r"
	promptHook = `"UserPromptSubmit"`
	stopHook   = `"hook_event_name":"Stop"`
	toolHook   = `"PreToolUse"`
	askHook    = `"PermissionRequest"`
)

// takeHelloWorld is a Claude that shows that text when it is pasted, and begins a turn when it is submitted.
func takeHelloWorld(keys string) string {
	return map[string]string{prompt.Paste("hello world"): "draft-simple", submitKeys: "busy-empty"}[keys]
}

func TestClaudeIsReadyOnlyWithBothItsHookAndItsBox(t *testing.T) {
	play(t, nil, "", func(r *replay) {
		r.show("trust")
		r.hook(`"source":"startup"`)
		equal(r, "ready behind a dialog", r.now.Ready, false)
		r.show("idle-manual")
		equal(r, "ready", r.now.Ready, true)
		equal(r, "the obstacle", r.now.Obstacle, "")
		equal(r, "the conversation", r.now.Conversation, conversation)
		equal(r, "the controls", r.now.Controls, api.Controls{Mode: api.ModeDefault, Model: "claude-opus-5-6"})
	})
}

func TestSilentHooksAreNamedAndEndNoClaudeThatIsInUse(t *testing.T) {
	play(t, nil, "", func(r *replay) {
		r.typeUntil("idle-manual")
		r.pass(hookPatience - time.Second)
		equal(r, "the problem", r.problem(), "")
		r.pass(time.Minute)
		equal(r, "the problem", r.problem(), api.HooksSilent)
		r.hook(`"source":"startup"`)
		equal(r, "the problem", r.problem(), "")
		equal(r, "ready", r.now.Ready, true)
	})
}

func TestAMessageIsPastedSeenAndSubmittedOnce(t *testing.T) {
	playReady(t, func(r *replay) {
		r.react = takeHelloWorld
		r.check(r.deliver("hello world"))
		if want := []string{prompt.Paste("hello world"), submitKeys}; !slices.Equal(r.written, want) {
			r.Fatalf("wrote %q, want %q", r.written, want)
		}
		handed := reported[evidence.Handed](r)
		equal(r, "handovers", len(handed), 1)
		equal(r, "the text", handed[0].Text, "hello world")

		r.Log("if Claude puts it back, that is reported, and it is no draft of the user's")
		r.show("draft-simple")
		equal(r, "returns", len(reported[evidence.BackInBox](r)), 1)
		equal(r, "the draft", r.now.Draft, nil)
	})
}

func TestAWriteThatKeepsFailingStopsAndSaysWhy(t *testing.T) {
	playReady(t, func(r *replay) {
		for range mostFailures - 1 {
			equal(r, "the error", r.deliver("hello world"), driver.ErrNotNow)
			equal(r, "the obstacle just after a failure", r.now.Obstacle, api.ForBusy)
			r.pass(restTime)
			equal(r, "the obstacle after the rest", r.now.Obstacle, "")
		}
		if err := r.deliver("hello world"); !api.NotTaken.Is(err) {
			r.Fatalf("the last error is %v", err)
		}
		equal(r, "writes that were undone", r.rollbacks, mostFailures)
		equal(r, "submitted", slices.Contains(r.written, submitKeys), false)
		equal(r, "handovers", len(reported[evidence.Handed](r)), 0)
	})
}

func TestADialogThatOpensUnderAWriteGetsNoSubmitKeys(t *testing.T) {
	playReady(t, func(r *replay) {
		r.react = func(string) string { return "permission-bash" }
		equal(r, "the error", r.deliver("hello world"), driver.ErrNotNow)
		equal(r, "writes", len(r.written), 1)
		equal(r, "writes that were undone", r.rollbacks, 1)
		equal(r, "the obstacle", r.now.Obstacle, api.ForDialog)
	})
}

func TestNothingIsWrittenOverADraftOrAnotherScreen(t *testing.T) {
	for screen, reason := range map[string]api.Reason{
		"draft-simple": api.ForDraft, "draft-spaces": api.ForDraft, "bash-mode-draft": api.ForDraft,
		"permission-bash": api.ForDialog, "history-search": api.ForDialog, "teammate-view": api.ForDialog,
	} {
		t.Run(screen, func(t *testing.T) {
			playReady(t, func(r *replay) {
				r.typeUntil(screen)
				r.pass(time.Minute)
				equal(r, "the obstacle", r.now.Obstacle, reason)
				equal(r, "the error", r.deliver("hello world"), driver.ErrNotNow)
				equal(r, "writes", len(r.written), 0)
			})
		})
	}
}

func TestAMessageWaitsForAPauseInTheTyping(t *testing.T) {
	playReady(t, func(r *replay) {
		r.typeUntil("idle-manual")
		equal(r, "the obstacle", r.now.Obstacle, api.ForDraft)
		r.pass(typistsPause)
		equal(r, "the obstacle", r.now.Obstacle, "")
	})
}

func TestThePromptHookBlocksOnlyWhatTheLedgerRefuses(t *testing.T) {
	playReady(t, func(r *replay) {
		equal(r, "the output for the user's prompt", <-r.hook(promptHook), "")
		r.verdict = evidence.Verdict{Message: "m1", Mixed: true}
		equal(r, "the output", <-r.hook(promptHook), `{"decision":"block","reason":"terminal.blocked_mixed"}`)
	})
}

func TestATurnLastsUntilTheStatusFileSaysIdle(t *testing.T) {
	playReady(t, func(r *replay) {
		r.activity(status.Busy)
		r.hook(`"MessageDisplay"`)
		equal(r, "the streamed reply", r.log.Streaming[0].Text, "w0 w1 w2 w3 w4")
		r.hook(stopHook, `"background_tasks":[]`)
		equal(r, "busy while the user's Stop hooks may prolong the turn", r.now.Busy, true)
		r.activity(status.Idle)
		equal(r, "busy", r.now.Busy, false)

		r.Log("background work keeps the status file busy, and is no turn of the lead's")
		r.activity(status.Busy)
		r.hook(stopHook, `"type":"subagent"`)
		equal(r, "busy", r.now.Busy, false)
	})
}

func TestRecordsAreReportedOnceAndCompleteTheTurn(t *testing.T) {
	playReady(t, func(r *replay) {
		whole := string(r.recording("transcript/testdata/2.1.358-stop-hook.jsonl"))
		r.pass(time.Until(time.Date(2027, 1, 2, 7, 29, 10, 0, time.UTC))) // just before it was recorded
		r.activity(status.Busy)
		r.transcript([]byte(whole[:strings.Index(whole, `"role":"assistant"`)]))
		r.pass(time.Second)
		r.activity(status.Idle)
		equal(r, "recorded with the end missing", r.now.TurnRecorded, false)
		r.transcript([]byte(whole))
		equal(r, "recorded", r.now.TurnRecorded, true)
		records := reported[evidence.Record](r)
		equal(r, "records", len(records), 1)
		equal(r, "the record", records[0].Kind == evidence.Ran && records[0].Text == "hi", true)
		equal(r, "the last reply", r.log.Recorded[len(r.log.Recorded)-1].Text, "DONE")
	})
}

func TestAPermissionHookPrintsOnlyTheUsersAnswer(t *testing.T) {
	playReady(t, func(r *replay) {
		ask := func() <-chan string {
			r.hook(toolHook)
			output := r.hook(askHook, "touch a1.txt")
			r.show("permission-bash")
			r.activity(status.Waiting)
			r.pass(time.Hour)
			equal(r, "requests", len(r.now.Requests), 1)
			equal(r, "the hook has ended", len(output), 0)
			return output
		}
		output := ask()
		answer := api.AnswerWith(r.now.Requests[0].ID, api.Allow)
		r.check(r.claude.Answer(r.Context(), answer))
		equal(r, "allowed", strings.Contains(<-output, `"behavior":"allow"`), true)
		equal(r, "a second answer is refused", api.RequestClosed.Is(r.claude.Answer(r.Context(), answer)), true)
		r.show("busy-empty")
		r.activity(status.Busy)

		r.Log("an answer in the terminal ends the hook with no output")
		output = ask()
		r.typeUntil("busy-empty")
		r.activity(status.Busy)
		equal(r, "the output", <-output, "")
		equal(r, "requests", len(r.now.Requests), 0)
		equal(r, "writes", len(r.written), 0)
	})
}

func TestADialogIsAnsweredOnlyOnceTheFocusIsSeenOnTheAnswer(t *testing.T) {
	play(t, nil, "", func(r *replay) {
		r.show("trust")
		equal(r, "requests before the dialog has settled", len(r.now.Requests), 0)
		r.pass(dialogSettles)
		trust := api.AnswerWith(r.now.Requests[0].ID, api.Trust)
		if err := r.claude.Answer(r.Context(), trust); !errors.Is(err, errNoEcho) {
			r.Fatalf("with a focus that does not move, the error is %v", err)
		}
		r.react = func(keys string) string {
			return map[string]string{"\x1b[B": "trust-yes-focused", "\r": "idle-manual"}[keys]
		}
		r.check(r.claude.Answer(r.Context(), trust))
		equal(r, "the keys", strings.Join(r.written, " "), "\x1b[B \x1b[B \r")
	})
}

func TestTheModeKeyIsPressedOnlyWhileNoToolCallCanAsk(t *testing.T) {
	playReady(t, func(r *replay) {
		r.activity(status.Busy)
		r.hook(toolHook)
		equal(r, "the error", r.claude.SetMode(r.Context(), api.ModeAcceptEdits), driver.ErrNotNow)
		equal(r, "writes", len(r.written), 0)

		r.hook(`"hook_event_name":"PostToolUse"`)
		next := r.hook(toolHook)
		equal(r, "calls let through before the change", len(next), 0)
		r.react = func(string) string { return "mode-accept-edits-busy" }
		r.check(r.claude.SetMode(r.Context(), api.ModeAcceptEdits))
		r.pass(0)
		equal(r, "calls let through after it", len(next), 1)
		equal(r, "the mode", r.now.Controls.Mode, api.ModeAcceptEdits)
	})
}

func TestAConversationThatIsOpenElsewhereHoldsMessages(t *testing.T) {
	playReady(t, func(r *replay) {
		const taken = "22222222-2222-4222-8222-222222222222"
		other := r.statusFile(os.Getpid(), taken, status.Idle)
		resume := func() {
			r.typeUntil("idle-manual")
			r.hookIn(taken, `"source":"resume"`)
			r.pass(time.Minute)
			equal(r, "the problem", r.problem(), api.ConversationOpen)
			equal(r, "the obstacle", r.now.Obstacle, api.ForOtherClaude)
		}
		resume()
		r.hook(`"source":"clear"`)
		equal(r, "the problem in another conversation", r.problem(), "")

		resume()
		r.check(os.Remove(other))
		r.pass(rivalCheckEvery)
		equal(r, "the problem once the other has gone", r.problem(), "")
		equal(r, "the obstacle", r.now.Obstacle, "")
	})
}

func TestAnAdoptedClaudeReportsHowFarTheLastWriteCame(t *testing.T) {
	began := time.Date(2000, 1, 1, 0, 0, 5, 0, time.UTC) // virtual time starts at midnight
	submitted := began.Add(-time.Second)
	adoption := &driver.Adoption{Conversation: conversation, OnTheirWay: []driver.Message{{ID: "m1", Text: "hello world", Began: began}}}
	play(t, adoption, mark(submitted)+" true", func(r *replay) {
		r.show("draft-simple")
		equal(r, "adopted", reported[evidence.Handed](r)[0].Adopted, true)
		equal(r, "submitted up to the mark", reported[evidence.Submitted](r)[0].UpTo.Equal(submitted), true)
		equal(r, "ready with no hook", r.now.Ready, true)
		equal(r, "the draft, with only Kaiwu's text in the box", r.now.Draft, nil)
		equal(r, "taking that text out has begun", len(r.written) > 0 && !slices.Contains(r.written, submitKeys), true)
	})
}
