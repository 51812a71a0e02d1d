package main

import (
	"slices"
	"strings"
	"testing"
	"time"

	"kaiwu/engine/api"
)

func said(id string, kind api.EntryKind, text string) api.Entry {
	return api.Entry{ID: id, Kind: kind, Text: text}
}

func streaming(text string) api.Entry {
	return api.Entry{ID: "live", Kind: api.AssistantEntry, Text: text, Streaming: true}
}

func logOf(entries ...api.Entry) api.LogChange { return api.LogChange{Entries: entries} }

func TestSendPrintsOnlyTheIDAndLoadsNoCatalogue(t *testing.T) {
	b := newBench(t)
	b.language, b.stdin = "", strings.NewReader("\uFEFF- 第一行\n第二行")
	returns(b, api.Send, api.None{})
	returns(b, api.Show, session(api.Idle))
	stdout, stderr := b.expect(0, "send", "api", "-", "--delivery", "queue")
	sent := received(b, api.Send)[0]
	if stdout != sent.ID+"\n" || stderr != "" || sent.Text != "- 第一行\n第二行" || sent.Delivery != api.AfterTurn {
		t.Errorf("sent %+v, printed %q and %q", sent, stdout, stderr)
	}
}

// endless is input such as `yes`.
type endless struct{}

func (endless) Read(buffer []byte) (int, error) {
	return copy(buffer, strings.Repeat("y", len(buffer))), nil
}

func TestSendRefusesBadTextBeforeCallingTheEngine(t *testing.T) {
	b := newBench(t)
	b.stdin = endless{}
	for _, text := range []string{"-", "", " \n", "\xff\xfe\xfd"} {
		b.expect(statusFailed, "send", "api", text)
	}
	if sent := received(b, api.Send); len(sent) > 0 {
		t.Errorf("%d were sent", len(sent))
	}
}

func TestSendWaitPrintsTheReplyToThatMessage(t *testing.T) {
	earlier := []api.Entry{said("1", api.UserEntry, "go on"), said("2", api.AssistantEntry, "old")}
	prompt, final := said("5", api.UserEntry, "go    on"), said("9", api.AssistantEntry, "done")
	for name, test := range map[string]struct {
		entries []api.Entry
		status  int
		stdout  string
	}{
		"among the person's turns": {[]api.Entry{
			said("3", api.UserEntry, "mine"), said("4", api.AssistantEntry, "yours"), prompt, final,
			said("10", api.UserEntry, "more"), said("11", api.AssistantEntry, "later"),
		}, 0, "done\n"},
		"after tools and a steer": {[]api.Entry{
			prompt, said("6", api.AssistantEntry, "looking"), said("7", api.ToolEntry, "ls"), said("8", api.UserEntry, "also"), final,
		}, 0, "done\n"},
		"an API error": {[]api.Entry{prompt, {ID: "6", Kind: api.NoticeEntry, Notice: *api.NoticeAPIError.Err()}}, statusFailed, ""},
		"discarded":    {[]api.Entry{said("3", api.UserEntry, "mine"), final}, statusFailed, ""},
	} {
		b := newBench(t)
		returns(b, api.Send, api.None{})
		streams(b, api.Watch, false, changes(session(api.Busy), session(api.Idle, api.Pending{ID: "other", State: api.Undelivered}))...)
		streams(b, api.WatchLog, false, logOf(append(earlier, recorded(time.Hour, test.entries...)...)...))
		if stdout, _ := b.expect(test.status, "send", "api", "go\ton", "--wait"); stdout != test.stdout {
			t.Errorf("%s: printed %q", name, stdout)
		}
	}
}

// recorded dates entries so long from now.
func recorded(in time.Duration, entries ...api.Entry) []api.Entry {
	for i := range entries {
		entries[i].Time = time.Now().Add(in)
	}
	return entries
}

func TestEqualPromptsAreToldApart(t *testing.T) {
	log := slices.Concat(
		recorded(0, said("1", api.UserEntry, "caf\u00e9")),
		recorded(time.Minute, said("2", api.UserEntry, "caf\u00e9")),
		recorded(2*time.Minute, said("3", api.UserEntry, "caf\u00e9"), api.Entry{Kind: api.UserEntry, Text: "caf\u00e9", Message: "m9"}),
	)
	for want, entry := range log[:3] {
		for _, lag := range []time.Duration{-time.Second, time.Second} {
			if got := findPrompt(log, api.Message{ID: "m1", Text: "cafe\u0301"}, entry.Time.Add(lag)); got != want {
				t.Errorf("delivered %v after entry %d: found %d", lag, want, got)
			}
		}
	}
	if got := findPrompt(log, api.Message{ID: "m9", Text: "caf\u00e9"}, log[0].Time); got != 3 {
		t.Errorf("the entry with the message's id is 3, not %d", got)
	}
}

func TestSendWaitPrintsWhatACommandShows(t *testing.T) {
	b := newBench(t)
	returns(b, api.Send, api.None{})
	streams(b, api.Watch, false, changes(session(api.Idle))...)
	streams(b, api.WatchLog, false, logOf(recorded(time.Hour, said("1", api.UserEntry, "/context"), said("2", api.NoticeEntry, "12k tokens"))...))
	if stdout, _ := b.expect(0, "send", "api", "/context", "--wait"); stdout != "12k tokens\n" {
		t.Errorf("printed %q", stdout)
	}
}

func TestWaitingForARunHeedsOnlyItsOwnRequests(t *testing.T) {
	withRun := func(state api.AgentState, asker string) api.Session {
		s := asking(permission)
		s.Requests[0].Agent = asker
		s.Agents = []api.Agent{{ID: "r1", Name: "review 1", State: state, Run: &api.Run{Result: string(state)}}}
		return s
	}
	silent := withRun(api.AgentDone, "")
	silent.Agents[0].Run.Result = ""
	for want, test := range map[string]struct {
		last   api.Session
		status int
	}{
		"done":         {withRun(api.AgentDone, ""), 0},
		"no result":    {silent, statusFailed},
		"was stopped":  {withRun(api.AgentStopped, ""), statusFailed},
		"--request q1": {withRun(api.AgentWaiting, "review 1"), statusFailed},
	} {
		b := newBench(t)
		returns(b, api.Show, withRun(api.AgentWorking, ""))
		streams(b, api.Watch, false, changes(withRun(api.AgentWorking, ""), test.last)...)
		stdout, stderr := b.expect(test.status, "run", "wait", "api", "r1")
		mentions(t, stdout+stderr, want)
	}
}

func TestWaitSurvivesAnEngineRestart(t *testing.T) {
	b := newBench(t)
	streams(b, api.Watch, true, changes(session(api.Starting), session(api.Idle, api.Pending{State: api.Typed}))...)
	streams(b, api.Watch, true)
	streams(b, api.Watch, false, changes(session(api.Busy), session(api.Idle))...)
	b.expect(0, "wait", "api")
	if left := b.answers[string(api.Watch)]; len(left) > 0 {
		t.Error("it returned while a message was pending")
	}
}

func TestWaitFailsWithTheCause(t *testing.T) {
	crashed := session(api.Failed)
	crashed.Problem, crashed.LastScreen = api.ClaudeExited.Err(), "error: unknown option"
	for cause, state := range map[string]api.Session{
		"is stopped":            session(api.Stopped),
		"error: unknown option": crashed,
		"--request q1":          asking(permission),
		"queue retry k7f3 m1":   session(api.Busy, api.Pending{ID: "m1", State: api.Unconfirmed}),
		"queue text k7f3 m1":    session(api.Idle, api.Pending{ID: "m1", State: api.Undelivered, Problem: api.UnknownCommand.Err()}),
		"queue now k7f3 m1":     session(api.Idle, api.Pending{ID: "m1", State: api.Held, Reason: api.ForConversation}),
	} {
		b := newBench(t)
		streams(b, api.Watch, false, changes(session(api.Busy), state)...)
		_, stderr := b.expect(statusFailed, "wait", "api", "--timeout", "1m")
		mentions(t, stderr, cause)
	}
}

func TestWaitNamesWhatItTimedOutOn(t *testing.T) {
	b := newBench(t)
	streams(b, api.Watch, false, changes(session(api.Idle, api.Pending{ID: "m1", State: api.Held, Reason: api.ForDraft}))...)
	_, stderr := b.expect(statusFailed, "wait", "api", "--timeout", "2s")
	mentions(t, stderr, "Timed out after 2s", "m1", "clear-draft k7f3")
	_, stderr = b.expect(statusFailed, "wait", "api", "--timeout", "1ns")
	mentions(t, stderr, "Timed out after 1ns")
}

func TestFollowPrintsEachPieceOnce(t *testing.T) {
	prompt, reply := said("1", api.UserEntry, "你好"), said("2", api.AssistantEntry, "one two\nthree")
	tool := api.Entry{ID: "3", Kind: api.ToolEntry, Text: "ls", Tool: api.Tool{Name: "Bash"}}
	followed := func(args ...string) string {
		b := newBench(t)
		streams(b, api.WatchLog, true, logOf(prompt), logOf(streaming("one")), logOf(streaming("one two\n")), logOf(reply, tool), logOf(tool))
		streams(b, api.WatchLog, true, logOf(prompt, reply, tool, streaming("one")), logOf(said("4", api.AssistantEntry, "one more")))
		stdout, _ := b.expect(statusFailed, args...) // the third connection is refused
		return stdout
	}
	const want = "You\n  你好\n\nClaude\n  one two\n  three\n\nTool\n  Bash ls\n\nClaude\n  one more\n"
	if got := followed("log", "api", "--follow"); got != want {
		t.Errorf("printed:\n%s", got)
	}
	if got := followed("log", "api", "--follow", "--json"); strings.Count(got, "\n") != 4 || strings.Contains(got, "live") {
		t.Errorf("printed:\n%s", got)
	}
}

func TestLogIncludesTheReplyThatIsStillComing(t *testing.T) {
	b := newBench(t)
	streams(b, api.WatchLog, false, logOf(streaming("\x1b[1mhalf")))
	stdout, _ := b.expect(0, "log", "api", "--json")
	mentions(t, stdout, `"id":"live"`, `"kind":"assistant"`, `"text":"half"`, `"time":`)
}
