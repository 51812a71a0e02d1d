package main

import (
	"strings"
	"testing"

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

func TestSendWaitPrintsHowTheTurnEnded(t *testing.T) {
	ended := func(outcome api.Outcome, ending ...api.Entry) api.TurnChange {
		return api.TurnChange{Turn: api.Turn{Outcome: outcome, Ending: ending}}
	}
	reply, output := said("1", api.AssistantEntry, "done"), said("2", api.NoticeEntry, "12k tokens")
	failure := api.Entry{Kind: api.NoticeEntry, Notice: *api.NoticeAPIError.With(api.Args{Detail: "429 too many"})}
	for name, test := range map[string]struct {
		text           string
		end            api.TurnChange
		status         int
		stdout, stderr string
	}{
		"a reply":                  {"go on", ended(api.Completed, reply, output), 0, "done\n", ""},
		"no reply":                 {"go on", ended(api.Completed), statusFailed, "", "without a reply"},
		"an API error":             {"go on", ended(api.Errored, failure), statusFailed, "", "429 too many"},
		"half a reply":             {"go on", ended(api.Interrupted, reply), statusFailed, "done\n", "Interrupted"},
		"discarded":                {"go on", api.TurnChange{Unrecorded: true}, statusFailed, "", "not in the conversation"},
		"a discarded command":      {"/init", api.TurnChange{Dropped: true}, statusFailed, "", "not in the conversation"},
		"what a command shows":     {"/context", ended(api.Completed, output), 0, "12k tokens\n", ""},
		"a command with no record": {"/clear", api.TurnChange{Unrecorded: true}, 0, "", ""},
	} {
		b := newBench(t)
		returns(b, api.Send, api.None{})
		test.end.Session = session(api.Idle)
		streams(b, api.WatchTurn, false, api.TurnChange{Session: session(api.Busy, api.Pending{ID: "other", State: api.Undelivered})}, test.end)
		if stdout, stderr := b.expect(test.status, "send", "api", test.text, "--wait"); stdout != test.stdout || !strings.Contains(stderr, test.stderr) {
			t.Errorf("%s: printed %q and %q", name, stdout, stderr)
		}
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
		"queue retry k7f3 m1":   session(api.Busy, api.Pending{ID: "m1", State: api.Unconfirmed, Actions: []api.QueueAction{api.Retry}}),
		"queue text k7f3 m1":    session(api.Idle, api.Pending{ID: "m1", State: api.Undelivered, Problem: api.UnknownCommand.Err(), Actions: []api.QueueAction{api.SendAsText}}),
		"queue now k7f3 m1":     session(api.Idle, api.Pending{ID: "m1", State: api.Held, Reason: api.ForConversation, Actions: []api.QueueAction{api.SendNow}}),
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
