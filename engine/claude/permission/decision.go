package permission

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"kaiwu/engine/api"
)

type decision struct {
	Behavior string          `json:"behavior"`
	Input    json.RawMessage `json:"updatedInput,omitempty"`
	Changes  []change        `json:"updatedPermissions,omitempty"`
	Message  string          `json:"message,omitempty"`
}

// Decide returns Claude's decision for an answer that fits the call's Request. Any other answer denies.
func (c Call) Decide(answer api.Answer) json.RawMessage { return c.decide(answer, nil) }

// DecideWithInput is Decide for the control protocol, where Claude Code 2.1.200 takes no "allow" without the input.
func (c Call) DecideWithInput(answer api.Answer) json.RawMessage { return c.decide(answer, c.Input) }

func (c Call) decide(answer api.Answer, allowedInput json.RawMessage) json.RawMessage {
	// Claude ignores a bare "allow" for a question or a plan: it needs the input too.
	allow := decision{Behavior: "allow", Input: c.Input}
	switch questions := c.input().questions(); {
	case c.Tool == questionTool && len(questions) > 0 && len(questions) == len(answer.Choices):
		allow.Input = c.withAnswers(questions, answer.Choices)
	case answer.Is(api.Allow):
		allow.Input = allowedInput
	case answer.Is(api.AllowSession):
		allow.Input = allowedInput
		allow.Changes = []change{{Type: "addRules", Rules: c.sessionRules(), Behavior: "allow", Destination: "session"}}
	case answer.Is(api.Approve):
		allow.Changes = []change{{Type: "setMode", Mode: cmp.Or(answer.Mode, api.ModeDefault), Destination: "session"}}
	case answer.Is(api.Revise):
		return decision{Behavior: "deny", Message: cmp.Or(answer.Choices[0].Text, "The user wants changes to the plan. Ask which.")}.encode()
	case answer.Is(api.Deny) && answer.Choices[0].Text != "":
		return decision{Behavior: "deny", Message: answer.Choices[0].Text}.encode()
	default:
		return decision{Behavior: "deny", Message: "The user denied this."}.encode()
	}
	return allow.encode()
}

func (d decision) encode() json.RawMessage {
	data, _ := json.Marshal(d) // Input came from valid JSON
	return data
}

func (c Call) withAnswers(questions []api.Question, choices []api.Choice) json.RawMessage {
	answers := map[string]string{}
	for i, question := range questions {
		var words []string
		for _, option := range question.Options {
			if slices.Contains(choices[i].Options, option.ID) {
				words = append(words, option.Label)
			}
		}
		if choices[i].Text != "" {
			words = append(words, choices[i].Text)
		}
		answers[question.Text] = strings.Join(words, ", ")
	}
	fields := map[string]json.RawMessage{}
	_ = json.Unmarshal(c.Input, &fields) // the questions were read from it
	fields["answers"], _ = json.Marshal(answers)
	data, _ := json.Marshal(fields)
	return data
}
