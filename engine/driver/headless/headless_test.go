package headless

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/stream"
	"kaiwu/engine/driver"
	"kaiwu/engine/evidence"
	"kaiwu/engine/homedir"
	"kaiwu/internal/filewatch"
)

// replay plays Claude's recorded output to the driver, in virtual time, and is the driver's observer.
// The recording is of a turn that says a line, asks to run a command, is denied, and says DONE.
type replay struct {
	*testing.T
	claude *Claude
	// played and left are the recording's lines.
	played, left []string

	now      driver.Status
	log      driver.Log
	evidence []evidence.Evidence
	notices  []api.Code
}

func play(t *testing.T, test func(*replay)) {
	t.Helper()
	dir := t.TempDir()
	recording, err := os.ReadFile("../../claude/stream/testdata/2.1.358-denied-tool.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	// The process's one file watcher has to start outside virtual time, which would stand still while it waits for the system.
	stop, err := filewatch.Watch(filepath.Join(dir, "nothing"), func() {})
	if err != nil {
		t.Fatal(err)
	}
	defer stop()
	synctest.Test(t, func(t *testing.T) {
		r := &replay{T: t, left: slices.Collect(strings.Lines(string(recording)))}
		launch := driver.Launch{Session: "test", Env: []string{"CLAUDE_CONFIG_DIR=" + dir}, Remember: func(json.RawMessage) error { return nil }}
		if r.claude, err = (Runtime{Home: homedir.Home{Data: dir}}).Begin(launch, r); err != nil {
			t.Fatal(err)
		}
		r.claude.Conversation.changed = func() {} // the test says when the transcript has changed
		defer r.claude.Leave()
		test(r)
	})
}

// pass lets virtual time go by.
func (r *replay) pass(duration time.Duration) {
	r.claude.Update(func() {}) // taking the lock orders what the test has read before what a timer will report
	time.Sleep(duration)
	synctest.Wait()
}

func (r *replay) hear(lines ...string) {
	for event := range stream.Events(strings.NewReader(strings.Join(lines, "\n") + "\n")) {
		r.claude.Update(func() { r.claude.Hear(event) })
	}
}

// playThrough goes on up to and including the next line that has this text.
func (r *replay) playThrough(text string) {
	r.Helper()
	i := slices.IndexFunc(r.left, func(line string) bool { return strings.Contains(line, text) })
	if i < 0 {
		r.Fatalf("no line is left with %q", text)
	}
	for _, line := range r.left[:i+1] {
		r.hear(strings.TrimSpace(line))
	}
	r.played, r.left = append(r.played, r.left[:i+1]...), r.left[i+1:]
}

// record writes the replies so far into the transcript, where they have the same ids as in the output.
func (r *replay) record() {
	var content bytes.Buffer
	for _, line := range r.played {
		if strings.HasPrefix(line, `{"type":"assistant"`) {
			content.WriteString(line)
		}
	}
	path := filepath.Join(r.claude.handle.ClaudeDir, "projects", "p", r.now.Conversation+".jsonl")
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		r.Fatal(err)
	}
	if err := os.WriteFile(path, content.Bytes(), 0o600); err != nil {
		r.Fatal(err)
	}
	r.claude.Update(r.claude.Conversation.read)
}

func (r *replay) Report(report driver.Report) {
	r.now, r.evidence = report.Status, append(r.evidence, report.Evidence...)
	if report.Log != nil {
		r.log = *report.Log
	}
}

func (r *replay) Notice(problem *api.Problem)            { r.notices = append(r.notices, problem.Code) }
func (r *replay) Exited(driver.Exit)                     {}
func (r *replay) Check(evidence.Prompt) evidence.Verdict { return evidence.Verdict{} }
func (r *replay) Recall() []driver.Message               { return nil }

func equal[T comparable](r *replay, what string, got, want T) {
	r.Helper()
	if got != want {
		r.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}

const idle = `"state":"idle"`

func TestATurnIsOverOnlyOnceTheTranscriptHasAllOfIt(t *testing.T) {
	play(t, func(r *replay) {
		r.playThrough(`"text_delta"`)
		const name = "ed22c18b-013b-489f-b768-a149e74706fc"
		if want := []evidence.Evidence{evidence.Acknowledged{Name: name}, evidence.Acknowledged{Name: name, Started: true}}; !slices.Equal(r.evidence, want) {
			r.Fatalf("the evidence is %+v", r.evidence)
		}
		equal(r, "the streamed reply", r.log.Streaming[0].Text, "one line\n")
		r.playThrough(idle)
		equal(r, "busy with no record", r.now.Busy, true)
		r.record()
		equal(r, "busy", r.now.Busy, false)
		equal(r, "replies that still stream", len(r.log.Streaming), 0)
		equal(r, "the last reply", r.log.Recorded[len(r.log.Recorded)-1].Text, "DONE")
		equal(r, "the cost is known", r.now.Usage.CostUSD > 0, true)
	})
}

func TestARecordThatNeverComesKeepsTheSessionBusyOnlyForAWhile(t *testing.T) {
	play(t, func(r *replay) {
		r.playThrough(idle)
		r.pass(recordPatience - time.Second)
		equal(r, "busy", r.now.Busy, true)
		r.pass(time.Second)
		equal(r, "busy", r.now.Busy, false)
	})
}

func TestAMessageMakesTheSessionBusyAtOnceAndNoReplyShowsBeforeIt(t *testing.T) {
	play(t, func(r *replay) {
		r.claude.Update(func() { _ = r.claude.Hand(Prepare(driver.Message{ID: "m1", Text: "hello"})) })
		equal(r, "busy", r.now.Busy, true)
		r.playThrough(`"text_delta"`)
		equal(r, "replies before the prompt's record", len(r.log.Streaming), 0)
	})
}

func TestBackgroundWorkLastsUntilTheModelIsToldOfItsEnd(t *testing.T) {
	play(t, func(r *replay) {
		r.playThrough(`"text_delta"`)
		r.hear(`{"type":"system","subtype":"task_started","task_id":"b1"}`)
		r.playThrough(idle)
		r.record()
		equal(r, "only in the background", r.now.Background && !r.now.Busy, true)
		r.hear(`{"type":"system","subtype":"task_notification","task_id":"b1"}`)
		equal(r, "in the background just after the task's end", r.now.Background, true)
		r.hear(`{"type":"system","subtype":"session_state_changed","state":"running"}`)
		equal(r, "only busy", r.now.Busy && !r.now.Background, true)
	})
}

func TestAnEndInMidTurnIsNoticedAndProvesNothingUnrecorded(t *testing.T) {
	play(t, func(r *replay) {
		r.playThrough(`"text_delta"`)
		r.claude.End(driver.Exit{})
		equal(r, "cut off", slices.Contains(r.notices, api.NoticeCutOff), true)
		end := r.evidence[len(r.evidence)-1].(evidence.Ended)
		equal(r, "announced, still at work and not closed", end.Announced && end.Worked.Equal(time.Now()) && !end.Closed, true)
	})
}

func TestAProcessThatDiesInMidTurnNeverLooksReady(t *testing.T) {
	play(t, func(r *replay) {
		r.claude.Update(func() { r.claude.Status.Ready = true })
		r.playThrough(`"text_delta"`)
		r.claude.Update(r.claude.processEnded)
		equal(r, "ready", r.now.Ready, false)
	})
}

func TestARequestTakesOneAnswer(t *testing.T) {
	play(t, func(r *replay) {
		settled := 0
		r.claude.Update(func() {
			r.claude.Requests.Ask("key", api.Request{ID: "r1"}, func(context.Context, api.Answer) error { settled++; return nil })
		})
		equal(r, "requests", len(r.now.Requests), 1)
		answer := api.AnswerWith("r1", api.Allow)
		equal(r, "the first error", r.claude.Answer(r.Context(), answer), nil)
		equal(r, "the second is refused", api.RequestClosed.Is(r.claude.Answer(r.Context(), answer)), true)
		equal(r, "answers passed on", settled, 1)
		equal(r, "requests", len(r.now.Requests), 0)
	})
}

func TestGarbledOutputIsMentionedOncePerTurn(t *testing.T) {
	play(t, func(r *replay) {
		r.hear("a launcher's greeting", "and another")
		r.playThrough(`"subtype":"init"`)
		nextTurn := strings.TrimSpace(r.played[len(r.played)-1])
		r.hear("a launcher's greeting")
		equal(r, "notices, with the same line in the next turn", len(r.notices), 1)
		r.hear(nextTurn, "something new")
		equal(r, "notices", len(r.notices), 2)
	})
}

func TestEachAttemptHasANameOfItsOwnWithTheMessagesPrefix(t *testing.T) {
	first := driver.Message{ID: "m1", Began: time.Unix(1, 0)}
	retry := driver.Message{ID: "m1", Began: time.Unix(2, 0)}
	if a, b := NameOf(first), NameOf(retry); a == b || !strings.HasPrefix(a, NamePrefix("m1")) || !strings.HasPrefix(b, NamePrefix("m1")) {
		t.Errorf("the names are %s and %s", a, b)
	}
}
