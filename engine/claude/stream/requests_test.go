package stream

import (
	"encoding/json"
	"slices"
	"testing"

	"kaiwu/engine/api"
)

func asked(fields string) Event {
	return new(parser).parse([]byte(`{"type":"control_request","request_id":"1","request":{` + fields + `}}`))
}

func TestEachOfClaudesLimitsHoldsByItself(t *testing.T) {
	const call = `"subtype":"can_use_tool","tool_name":"Bash","input":{"command":"make"},"permission_suggestions":[{"type":"setMode"}]`
	for limit, want := range map[string]struct {
		careful, forSession bool
		reason              string
	}{
		``:                                      {forSession: true},
		`,"default_to_no":true`:                 {careful: true},
		`,"requires_user_interaction":true`:     {careful: true},
		`,"decision_reason_type":"safetyCheck"`: {careful: true},
		`,"suppress_always_allow_rule":true`:    {},
		`,"decision_reason":"\u001b[1mA hook\u001b[0m asks"`: {forSession: true, reason: "A hook asks"},
	} {
		request := asked(call + limit).Call.Request("")
		forSession := slices.ContainsFunc(request.Options, func(option api.Option) bool { return option.ID == api.AllowSession })
		if request.Careful != want.careful || forSession != want.forSession || request.Reason != want.reason {
			t.Errorf("%s: got %+v", limit, request)
		}
	}
}

func TestAFormKeepsItsOrderAndGetsValuesOfItsTypes(t *testing.T) {
	form := asked(`"subtype":"elicitation","mcp_server_name":"shop","message":"?","requested_schema":{"required":["z","a"],"properties":{` +
		`"z":{"type":"array","items":{"anyOf":[{"const":"r","title":"Red"},{"const":"g","title":"Green"},{"const":"b","title":"Blue"}]}},` +
		`"a":{"type":"number","default":1.5},"m":{"type":"boolean"},"left":{"type":"string"},"odd":{"type":["string","null"]}}}`).Elicitation
	questions := form.Request().Questions
	if len(questions) != 5 || !questions[0].Multiple || questions[0].Optional || questions[0].Options[2].Label != "Blue" || !questions[1].Optional {
		t.Fatalf("the questions are %+v", questions)
	}
	got, _ := json.Marshal(form.Decide(api.Answer{Choices: []api.Choice{{Options: []string{"1", "3"}}, {}, {Options: []string{api.No}}, {}, {Text: "x"}}}))
	if want := `{"action":"accept","content":{"a":1.5,"m":false,"odd":"x","z":["r","b"]}}`; string(got) != want {
		t.Errorf("got %s", got)
	}
	if outcome := form.Decide(api.AnswerWith("1", api.Accept)); outcome.Action != "decline" {
		t.Errorf("an answer that does not fit gave %+v", outcome)
	}
}
