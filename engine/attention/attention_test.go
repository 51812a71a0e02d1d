package attention

import (
	"reflect"
	"slices"
	"testing"

	"kaiwu/engine/api"
)

func TestASessionNeedsTheUserForWhatWillNotGoOnByItself(t *testing.T) {
	held := func(reason api.Reason) []api.Pending {
		return []api.Pending{{ID: "m", State: api.Held, Reason: reason}}
	}
	needed := func(kind api.NeedKind, id string) api.Attention {
		return api.Attention{Level: api.NeedsYou, Needs: []api.Need{{Kind: kind, ID: id}}}
	}
	ready, working, stopped := api.Attention{Level: api.AtRest, Ready: true}, api.Attention{Level: api.AtWork}, api.Attention{Level: api.AtEnd}
	limit, unconfirmed := api.Usage{Limit: "resets 3pm"}, []api.Pending{{ID: "m", State: api.Unconfirmed}}
	for name, c := range map[string]struct {
		view api.Session
		want api.Attention
	}{
		"idle":                         {api.Session{State: api.Idle}, ready},
		"starting":                     {api.Session{State: api.Starting}, working},
		"failed":                       {api.Session{State: api.Failed, Problem: api.ClaudeLost.Err()}, stopped},
		"a request":                    {api.Session{State: api.Waiting, Requests: []api.Request{{ID: "q"}}, Pending: held(api.ForDialog)}, needed(api.RequestNeed, "q")},
		"a limit":                      {api.Session{State: api.Idle, Usage: limit}, needed(api.LimitNeed, "")},
		"a new try after a limit":      {api.Session{State: api.Busy, Usage: limit}, working},
		"stopped after a limit":        {api.Session{State: api.Stopped, Usage: limit}, stopped},
		"no login":                     {api.Session{State: api.Idle, Problem: api.NotLoggedIn.Err()}, needed(api.ProblemNeed, "")},
		"no link":                      {api.Session{State: api.Idle, Problem: api.LinkLost.Err()}, ready},
		"no link for a message":        {api.Session{State: api.Busy, Problem: api.LinkLost.Err(), Pending: held(api.ForLink)}, needed(api.ProblemNeed, "")},
		"the user is typing":           {api.Session{State: api.Idle, Pending: held(api.ForDraft)}, api.Attention{Level: api.AtRest}},
		"for another conversation":     {api.Session{State: api.Idle, Pending: held(api.ForConversation)}, needed(api.HeldNeed, "m")},
		"unconfirmed":                  {api.Session{State: api.Busy, Pending: unconfirmed}, needed(api.UndeliveredNeed, "m")},
		"unconfirmed after a crash":    {api.Session{State: api.Failed, Pending: unconfirmed}, needed(api.UndeliveredNeed, "m")},
		"held until Claude is resumed": {api.Session{State: api.Stopped, Pending: held(api.ForStopped)}, stopped},
	} {
		if got := Of(c.view); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestASessionAllowsWhatWouldHaveAnEffect(t *testing.T) {
	asking := func(kind api.RequestKind) api.Session {
		return api.Session{State: api.Waiting, Requests: []api.Request{{Kind: kind}}}
	}
	terminal := api.Capabilities{Attach: true}
	for name, c := range map[string]struct {
		view api.Session
		want []api.SessionAction
	}{
		"idle":         {api.Session{State: api.Idle, Can: terminal}, []api.SessionAction{"attach", "run", "stop"}},
		"busy":         {api.Session{State: api.Busy}, []api.SessionAction{"interrupt", "run", "stop"}},
		"a permission": {asking(api.PermissionRequest), []api.SessionAction{"interrupt", "run", "stop"}},
		"trust":        {asking(api.TrustRequest), []api.SessionAction{"run", "stop"}},
		"failed":       {api.Session{State: api.Failed, Can: terminal}, []api.SessionAction{"resume"}},
	} {
		if got := Annotated(c.view).Actions; !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestTheRiskOfARequestDecidesHowItMayBeAnswered(t *testing.T) {
	fixed, numbered := []api.Option{{ID: api.Allow}, {ID: api.AllowSession}, {ID: api.Deny}}, []api.Option{{ID: "1"}, {ID: "2"}}
	for name, c := range map[string]struct {
		request         api.Request
		oneTap, confirm []string
	}{
		"plain":            {api.Request{Kind: api.PermissionRequest, Detail: "ls", Options: fixed}, []string{api.Allow, api.Deny}, nil},
		"nothing to read":  {api.Request{Kind: api.PermissionRequest, Options: fixed}, []string{api.Deny}, nil},
		"with a reason":    {api.Request{Kind: api.PermissionRequest, Detail: "ls", Reason: "why", Options: fixed}, []string{api.Deny}, nil},
		"careful":          {api.Request{Kind: api.PermissionRequest, Detail: "rm", Careful: true, Options: fixed}, []string{api.Deny}, []string{api.Allow, api.AllowSession}},
		"a careful dialog": {api.Request{Kind: api.DialogRequest, Careful: true, Options: numbered}, nil, []string{"1"}},
	} {
		view := api.Session{Requests: []api.Request{c.request}}
		if got := Annotated(view).Requests[0]; !slices.Equal(got.OneTap, c.oneTap) || !slices.Equal(got.Confirm, c.confirm) {
			t.Errorf("%s: one tap for %v, and a confirmation for %v", name, got.OneTap, got.Confirm)
		}
		if !reflect.DeepEqual(view.Requests[0], c.request) {
			t.Errorf("%s: the original was changed", name)
		}
	}
}
