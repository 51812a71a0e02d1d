package permission_test

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/hooks"
	"kaiwu/engine/claude/permission"
)

// recorded returns the first call of this tool that Claude Code 2.1.358 was recorded asking about.
func recorded(t *testing.T, tool string) permission.Call {
	t.Helper()
	payloads, err := os.ReadFile("../hooks/testdata/2.1.358-payloads.jsonl")
	for line := range bytes.Lines(payloads) {
		if event := hooks.Parse(line); event.Name == hooks.PermissionRequest && event.Tool == tool {
			return event.Call()
		}
	}
	t.Fatalf("no recorded call of %s: %v", tool, err)
	return permission.Call{}
}

func optionsOf(request api.Request) string {
	var ids []string
	for _, option := range request.Options {
		ids = append(ids, option.ID)
	}
	return strings.Join(ids, " ")
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func TestAllowingForTheSessionAddsOneNarrowRuleAndNeverAMode(t *testing.T) {
	for tool, rule := range map[string]string{
		"Bash": "Bash(touch a1.txt)", "Read": "Read(//srv/other/**)", "Write": "Edit(//srv/demo-dl/w.txt)",
	} {
		call := recorded(t, tool)
		request := call.Request("")
		equal(t, "the options", optionsOf(request), api.Allow+" "+api.AllowSession+" "+api.Deny)
		equal(t, "the rule that is shown", request.Options[1].Detail, rule)
		name, content, _ := strings.Cut(strings.TrimSuffix(rule, ")"), "(")
		equal(t, "the decision", string(call.Decide(api.AnswerWith(request.ID, api.AllowSession))),
			`{"behavior":"allow","updatedPermissions":[{"type":"addRules","rules":[{"toolName":"`+name+`","ruleContent":"`+content+`"}],"behavior":"allow","destination":"session"}]}`)
	}
}

func TestNothingOutlastsACallThatNeedsCareOrWouldMatchOthers(t *testing.T) {
	for name, change := range map[string]func(*permission.Call){
		"no suggestions": func(c *permission.Call) { c.Suggestions = nil },
		"a safety check": func(c *permission.Call) { c.Limits = &permission.Limits{ReasonType: "safetyCheck"} },
		"no rule wanted": func(c *permission.Call) { c.Limits = &permission.Limits{NoRule: true} },
		"a wildcard":     func(c *permission.Call) { c.Input = json.RawMessage(`{"command":"rm *"}`) },
	} {
		call := recorded(t, "Bash")
		change(&call)
		equal(t, "the options with "+name, optionsOf(call.Request("")), api.Allow+" "+api.Deny)
	}
}

func TestARuleForTheCommandLineEscapesItsBrackets(t *testing.T) {
	call := recorded(t, "Bash")
	call.Input = json.RawMessage(`{"command":"echo $(date) \\n"}`)
	equal(t, "the rules", strings.Join(call.SessionRules(), " "), `Bash(echo $\(date\) \\n)`)
}

func TestAnAnswerThatDoesNotFitDenies(t *testing.T) {
	for _, answer := range []api.Answer{{}, api.AnswerWith("r", "1"), api.AnswerWith("r", api.Trust), api.AnswerWith("r", api.Deny)} {
		equal(t, "the decision", string(recorded(t, "Bash").Decide(answer)), `{"behavior":"deny","message":"The user denied this."}`)
	}
}

func TestAQuestionIsAnsweredWithLabelsAndTheUsersWords(t *testing.T) {
	call := recorded(t, "AskUserQuestion")
	equal(t, "the title", call.Request("").Title, "Which colour?")
	decision := string(call.Decide(api.Answer{Choices: []api.Choice{{Options: []string{"2"}, Text: "深一点"}}}))
	if !strings.Contains(decision, `"answers":{"Which colour?":"Blue, 深一点"}`) || !strings.Contains(decision, `"questions":[`) {
		t.Errorf("the decision is %s", decision)
	}
}

func TestAnApprovedPlanRunsInTheDefaultModeUnlessAnotherIsChosen(t *testing.T) {
	call := recorded(t, "ExitPlanMode")
	equal(t, "the title", call.Request("").Title, "Plan")
	for chosen, want := range map[api.Mode]api.Mode{"": api.ModeDefault, api.ModeAcceptEdits: api.ModeAcceptEdits} {
		answer := api.AnswerWith("r", api.Approve)
		answer.Mode = chosen
		if decision := string(call.Decide(answer)); !strings.Contains(decision, `"mode":"`+string(want)+`"`) || !strings.Contains(decision, `"updatedInput"`) {
			t.Errorf("with %q the decision is %s", chosen, decision)
		}
	}
}

func TestAFormKeepsItsOrderAndGivesEachFieldItsType(t *testing.T) {
	var form permission.Elicitation
	if err := json.Unmarshal([]byte(`{"requested_schema":{"properties":{
		"size":{"type":"integer"},"colour":{"type":"string","enum":["red","blue"]},"again":{"type":"boolean","default":true}}}}`), &form); err != nil {
		t.Fatal(err)
	}
	equal(t, "the first question", form.Request().Questions[0].Text, "size")
	outcome, _ := json.Marshal(form.Decide(api.Answer{Choices: []api.Choice{{Text: "3"}, {Options: []string{"2"}}, {}}}))
	equal(t, "the outcome", string(outcome), `{"action":"accept","content":{"again":true,"colour":"blue","size":3}}`)
	equal(t, "the action for too few answers", form.Decide(api.Answer{Choices: []api.Choice{{Text: "3"}}}).Action, "decline")
}
