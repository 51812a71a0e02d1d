package main

import (
	"slices"
	"strings"
	"testing"

	"kaiwu/engine/api"
)

func TestShowAdvisesWhatTheEngineAllowsAndNothingElse(t *testing.T) {
	b := newBench(t)
	held := session(api.Busy,
		api.Pending{ID: "m1", State: api.Held, Reason: api.ForBusy, Actions: []api.QueueAction{api.SendNow, api.EditText, api.Discard}},
		api.Pending{ID: "m2", State: api.Held, Reason: api.ForMode, Actions: []api.QueueAction{api.EditText, api.Discard}},
		api.Pending{ID: "m3", State: api.Undelivered, Actions: []api.QueueAction{api.Discard}})
	held.Attention = api.Attention{Level: api.NeedsYou, Needs: []api.Need{{Kind: api.UndeliveredNeed, ID: "m3"}}}
	returns(b, api.Show, held)
	stdout, _ := b.expect(0, "show", "api")
	var advised []string
	for line := range strings.Lines(stdout) {
		if _, command, found := strings.Cut(strings.TrimSpace(line), "kaiwu queue "); found {
			advised = append(advised, command)
		}
	}
	if want := []string{"now k7f3 m1", "rm k7f3 m3"}; !slices.Equal(advised, want) {
		t.Errorf("advised %q, want %q", advised, want)
	}
}

func TestWaitAndLsGoByTheEnginesAttention(t *testing.T) {
	b := newBench(t)
	needy := session(api.Idle, api.Pending{ID: "m1", State: api.Held, Reason: api.ForMode})
	needy.Attention = api.Attention{Level: api.NeedsYou, Needs: []api.Need{{Kind: api.LimitNeed}, {Kind: api.HeldNeed, ID: "m1"}}}
	streams(b, api.Watch, false, changes(needy)...)
	_, stderr := b.expect(statusFailed, "wait", "api", "--timeout", "5s")
	mentions(t, stderr, "needs your decision", "m1")
	returns(b, api.List, []api.Session{needy})
	stdout, _ := b.expect(0, "ls")
	mentions(t, stdout, "usage limit")
}

func TestQueueMovesAMessageUpAndDown(t *testing.T) {
	b := newBench(t)
	for i, action := range []api.QueueAction{api.MoveUp, api.MoveDown} {
		returns(b, api.EditQueue, api.None{})
		b.expect(0, "queue", string(action), "api", "m2")
		if got, want := received(b, api.EditQueue), (api.QueueEdit{Ref: ref("api"), Message: "m2", Action: action}); len(got) != i+1 || got[i] != want {
			t.Errorf("asked for %+v, want %+v", got, want)
		}
	}
}
