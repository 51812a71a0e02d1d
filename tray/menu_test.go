package tray

import (
	"slices"
	"strings"
	"testing"

	"kaiwu/assets"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
	"kaiwu/engine/attention"
)

func menuOf(sessions ...api.Session) Menu {
	return stateOf(sessions...).Menu()
}

// stateOf completes the sessions as the engine does.
func stateOf(sessions ...api.Session) State {
	state := State{Words: assets.Open(func() string { return "en" })}
	for _, session := range sessions {
		state.Sessions = append(state.Sessions, attention.Annotated(session))
	}
	return state
}

func asking(kind api.RequestKind, detail string) api.Session {
	options := []api.Option{{ID: api.Allow}, {ID: api.AllowSession}, {ID: api.Deny}}
	return api.Session{ID: "s", Name: "api", State: api.Waiting, Requests: []api.Request{{ID: "q1", Kind: kind, Title: "Bash", Detail: detail, Options: options}}}
}

func offered(items []Item) (actions []Action) {
	for _, item := range items {
		if !item.Hidden && !item.Disabled {
			actions = append(actions, item.Action)
		}
	}
	return actions
}

func TestAllowIsOfferedOnlyBesideTheWholeCommand(t *testing.T) {
	allow := Action{Verb: Answer, Session: "s", Request: "q1", Option: api.Allow}
	deny := Action{Verb: Answer, Session: "s", Request: "q1", Option: api.Deny}
	review := Action{Verb: Show, Session: "s", Request: "q1"}

	item := menuOf(asking(api.PermissionRequest, "go test ./...")).Sections[0][1]
	if item.Label != "api: Bash “go test ./...”" || !slices.Equal(offered(item.Items), []Action{allow, deny, review}) {
		t.Errorf("a short command: %+v", item)
	}
	for _, command := range []string{"", "ls\nmake install", "echo " + strings.Repeat("长", 20), "ls \u202e.txt", "ls\u200b", "a\tb"} {
		if item := menuOf(asking(api.PermissionRequest, command)).Sections[0][1]; !slices.Equal(offered(item.Items), []Action{deny, review}) {
			t.Errorf("%q: %+v", command, item)
		}
	}
	if item := menuOf(asking(api.TrustRequest, "short")).Sections[0][1]; !slices.Equal(offered(item.Items), []Action{review}) {
		t.Errorf("the trust question: %+v", item)
	}
}

func TestTheIconShowsTheMostUrgentState(t *testing.T) {
	idle, busy := api.Session{ID: "a", State: api.Idle}, api.Session{ID: "b", State: api.Busy}
	for want, menu := range map[icons.Icon]Menu{
		icons.Logo:         menuOf(idle),
		icons.LogoWorking:  menuOf(idle, busy),
		icons.LogoNeedsYou: menuOf(asking(api.PlanRequest, ""), busy),
	} {
		if menu.Icon != want {
			t.Errorf("got %s, want %s", menu.Icon, want)
		}
	}
}

func TestASessionOffersWhatItsStateAllows(t *testing.T) {
	for state, want := range map[api.State][]Verb{
		api.Idle:   {OpenTerminal, Show, Stop},
		api.Busy:   {OpenTerminal, Show, Interrupt, Stop},
		api.Failed: {Show, Resume},
	} {
		var got []Verb
		for _, action := range offered(menuOf(api.Session{ID: "s", State: state, Can: api.Capabilities{Attach: true}}).Sections[1][1].Items) {
			got = append(got, action.Verb)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", state, got, want)
		}
	}
}

func TestNothingIsClaimedWhileTheEngineIsAway(t *testing.T) {
	state := stateOf(asking(api.PermissionRequest, "ls"))
	state.Offline = true
	menu := state.Menu()
	if menu.Icon != icons.LogoOffline || offered(menu.Sections[0]) != nil || offered(menu.Sections[1]) != nil {
		t.Errorf("got %+v", menu)
	}
}

func TestLabelsKeepTheirShortcutCharacters(t *testing.T) {
	for system, want := range map[string]string{"linux": "my__repo && ls", "windows": "my_repo &&&& ls", "darwin": "my_repo && ls"} {
		if got := escape(system, "my_repo && ls"); got != want {
			t.Errorf("%s: got %s", system, got)
		}
	}
}

func TestWhatClaudeWarnsOfCannotBeAllowedFromTheMenuOrANotification(t *testing.T) {
	want := []Action{{Verb: Answer, Session: "s", Request: "q1", Option: api.Deny}, {Verb: Show, Session: "s", Request: "q1"}}
	careful, explained := asking(api.PermissionRequest, "rm -rf ."), asking(api.PermissionRequest, "rm -rf .")
	careful.Requests[0].Careful, explained.Requests[0].Reason = true, "Dangerous rm"
	for _, session := range []api.Session{careful, explained} {
		state := stateOf(session)
		if got := offered(state.Menu().Sections[0][1].Items); !slices.Equal(got, want) {
			t.Errorf("the menu offers %+v", got)
		}
		shown := new(watcher).step(state)[0]
		if !slices.Equal(offered(shown.buttons), want) || !strings.Contains(shown.body, session.Requests[0].Reason) {
			t.Errorf("the notification is %+v", shown)
		}
	}
}

func TestTheMenuListsAllThatNeedsTheUser(t *testing.T) {
	for want, session := range map[string]api.Session{
		"api: a usage limit stopped Claude":      {State: api.Idle, Usage: api.Usage{Limit: "resets 3pm"}},
		"api: a message did not arrive":          {State: api.Failed, Pending: []api.Pending{{ID: "m", State: api.Unconfirmed}}},
		"api: a message waits for your decision": {State: api.Idle, Pending: []api.Pending{{ID: "m", State: api.Held, Reason: api.ForConversation}}},
		"api: Claude cannot go on":               {State: api.Idle, Problem: api.LoggedOut.Err()},
	} {
		session.ID, session.Name = "s", "api"
		newer := slices.Repeat([]api.Session{{State: api.Stopped}}, listedStopped)
		menu := menuOf(append([]api.Session{session}, newer...)...)
		needs := menu.Sections[0]
		if menu.Icon != icons.LogoNeedsYou || needs[0].Label != "Needs you (1)" || needs[1].Label != want || needs[1].Action.Verb != Show {
			t.Errorf("%s: the icon is %s, and the menu begins with %+v", want, menu.Icon, needs)
		}
	}
}
