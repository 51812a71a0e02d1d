package tray

import (
	"slices"
	"strings"
	"testing"

	"kaiwu/engine/api"
)

func TestNoticesComeWithTheirCauseAndGoWithIt(t *testing.T) {
	in := func(state api.State, pending ...api.Pending) []api.Session {
		return []api.Session{{ID: "s", Name: "api", State: state, Pending: pending}}
	}
	asks := []api.Session{asking(api.PermissionRequest, "ls")}
	limited, loggedOut := in(api.Idle), in(api.Idle)
	limited[0].Usage.Limit, loggedOut[0].Problem = "resets 3pm", api.LoggedOut.Err()
	type step struct {
		state State
		want  string
	}
	for name, steps := range map[string][]step{
		"a request":            {{State{Sessions: asks}, "api needs you"}, {State{Sessions: asks}, "api needs you"}, {State{Sessions: in(api.Busy)}, ""}},
		"a turn":               {{State{Sessions: in(api.Busy)}, ""}, {State{Sessions: in(api.Idle)}, "api has finished"}, {State{Sessions: in(api.Idle)}, "api has finished"}, {State{Sessions: in(api.Busy)}, ""}},
		"a usage limit":        {{State{Sessions: in(api.Busy)}, ""}, {State{Sessions: limited}, "api has reached a usage limit"}, {State{Sessions: in(api.Busy)}, ""}},
		"a lost login":         {{State{Sessions: in(api.Busy)}, ""}, {State{Sessions: loggedOut}, "api needs you"}},
		"a start":              {{State{Sessions: in(api.Starting)}, ""}, {State{Sessions: in(api.Idle)}, ""}},
		"a turn before others": {{State{Sessions: in(api.Busy)}, ""}, {State{Sessions: in(api.Idle, api.Pending{State: api.Held})}, ""}},
		"a failure":            {{State{Sessions: in(api.Busy)}, ""}, {State{Sessions: in(api.Failed)}, "api has failed"}, {State{}, ""}},
		"an old failure":       {{State{Sessions: in(api.Failed)}, ""}, {State{Sessions: in(api.Failed)}, ""}},
		"a lost message":       {{State{Sessions: in(api.Idle, api.Pending{ID: "m", State: api.Unconfirmed})}, "api: a message did not arrive"}},
		"seen as it came":      {{State{Sessions: asks, InFront: []string{"s"}}, ""}, {State{Sessions: asks}, ""}},
		"seen later":           {{State{Sessions: asks, InFront: []string{"other"}}, "api needs you"}, {State{Sessions: asks, InFront: []string{"s"}}, ""}},
		"the engine away":      {{State{Sessions: asks}, "api needs you"}, {State{Sessions: asks, Offline: true}, ""}, {State{Sessions: asks}, "api needs you"}},
		"turned off":           {{State{Sessions: asks, Notifications: api.NotifyOff}, ""}},
		"only what needs me":   {{State{Sessions: in(api.Busy)}, ""}, {State{Sessions: in(api.Idle), Notifications: api.NotifyNeedsYou}, ""}},
	} {
		var w watcher
		for i, step := range steps {
			annotated := stateOf(step.state.Sessions...)
			step.state.Words, step.state.Sessions = annotated.Words, annotated.Sessions
			var titles []string
			for _, notice := range w.step(step.state) {
				titles = append(titles, notice.title)
			}
			if got := strings.Join(titles, ", "); got != step.want {
				t.Errorf("%s, step %d: got %q, want %q", name, i+1, got, step.want)
			}
		}
	}
}

func TestANoticeOffersAllowOnlyBesideTheWholeCommandAndHasAWordingWithoutIt(t *testing.T) {
	for command, allowed := range map[string]bool{"echo $(id)": true, "echo $(id) " + strings.Repeat("x", 60): false} {
		notice := new(watcher).step(stateOf(asking(api.PermissionRequest, command)))[0]
		offers := slices.ContainsFunc(notice.buttons, func(button Item) bool { return button.Action.Option == api.Allow })
		if offers != allowed || strings.Contains(notice.body, command) != allowed || notice.generic != "A session needs you." {
			t.Errorf("%q: %+v", command, notice)
		}
	}
}

func TestATurnIsAnnouncedOnceItsLastRecordsAreIn(t *testing.T) {
	busy, ready := stateOf(api.Session{ID: "s", State: api.Busy}), stateOf(api.Session{ID: "s", State: api.Idle})
	unrecorded := stateOf(api.Session{ID: "s", State: api.Idle})
	unrecorded.Sessions[0].Attention.Ready = false
	var w watcher
	for _, state := range []State{busy, unrecorded, unrecorded} {
		if early := w.step(state); len(early) > 0 {
			t.Fatalf("announced too early: %+v", early)
		}
	}
	if got := w.step(ready); len(got) != 1 || got[0].key != "s/finished" {
		t.Errorf("got %+v", got)
	}
}
