package permission

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"kaiwu/engine/api"
)

// Elicitation is an MCP server's question to the user: a form to fill in, or an address to visit.
type Elicitation struct {
	Server  string `json:"mcp_server_name"`
	Message string `json:"message"`
	URL     string `json:"url"`
	Schema  struct {
		Fields   fields   `json:"properties"`
		Required []string `json:"required"`
	} `json:"requested_schema"`
}

// field is one property of a form's schema. MCP allows only texts, numbers, booleans and lists to choose from.
type field struct {
	name        string
	Type        string          `json:"type"`
	Title       string          `json:"title"`
	Description string          `json:"description"`
	Default     json.RawMessage `json:"default"`
	values
	Items values `json:"items"`
}

// values are the ways in which a schema lists what can be chosen.
type values struct {
	Enum  []string `json:"enum"`
	Names []string `json:"enumNames"`
	OneOf []titled `json:"oneOf"`
	AnyOf []titled `json:"anyOf"`
}

type titled struct {
	Value string `json:"const"`
	Title string `json:"title"`
}

// fields keeps the order in which they were written, which a map would lose.
type fields []field

func (all *fields) UnmarshalJSON(object []byte) error {
	reader := json.NewDecoder(bytes.NewReader(object))
	_, _ = reader.Token() // the object is valid JSON
	for reader.More() {
		token, _ := reader.Token()
		var next field
		next.name, _ = token.(string)
		_ = reader.Decode(&next) // a part of an unexpected type is left out, and the field is still asked
		*all = append(*all, next)
	}
	return nil
}

func (f field) choices() []titled {
	listed := f.values
	if f.Type == "array" {
		listed = f.Items
	}
	choices := slices.Concat(listed.OneOf, listed.AnyOf)
	for i, value := range listed.Enum {
		choice := titled{Value: value}
		if i < len(listed.Names) {
			choice.Title = listed.Names[i]
		}
		choices = append(choices, choice)
	}
	return choices
}

// Request returns the elicitation as a request with a new id.
func (e Elicitation) Request() api.Request {
	request := api.Request{
		ID: api.NewRequestID(), Kind: api.FormRequest, Title: e.Server, Detail: strings.TrimSpace(e.Message + "\n\n" + e.URL),
		Options: []api.Option{{ID: api.Decline}},
	}
	for _, f := range e.Schema.Fields {
		request.Questions = append(request.Questions, f.question(slices.Contains(e.Schema.Required, f.name)))
	}
	if len(request.Questions) == 0 {
		request.Options = slices.Insert(request.Options, 0, api.Option{ID: api.Accept})
	}
	return request
}

func (f field) question(required bool) api.Question {
	question := api.Question{
		Text: cmp.Or(f.Title, f.name), Multiple: f.Type == "array", Options: []api.Option{},
		Optional: !required || f.Default != nil, Default: string(f.Default),
	}
	if f.Description != "" {
		question.Text += ": " + f.Description
	}
	for i, choice := range f.choices() {
		question.Options = append(question.Options, api.Option{ID: strconv.Itoa(i + 1), Label: cmp.Or(choice.Title, choice.Value)})
	}
	switch {
	case f.Type == "boolean":
		question.Options, question.Takes = []api.Option{{ID: api.Yes}, {ID: api.No}}, api.NoWords
	case len(question.Options) > 0:
		question.Takes = api.NoWords
	case f.Type == "number":
		question.Takes = api.Number
	case f.Type == "integer":
		question.Takes = api.Integer
	}
	return question
}

// Outcome is what the MCP server is told.
type Outcome struct {
	Action  string                     `json:"action"`
	Content map[string]json.RawMessage `json:"content,omitzero"`
}

// Decide returns the outcome of an answer that fits the Request. Any other answer declines.
func (e Elicitation) Decide(answer api.Answer) Outcome {
	fields := e.Schema.Fields
	fits := len(answer.Choices) == len(fields) || (len(fields) == 0 && answer.Is(api.Accept))
	if answer.Is(api.Decline) || !fits {
		return Outcome{Action: "decline"}
	}
	if e.URL != "" && len(fields) == 0 {
		return Outcome{Action: "accept"}
	}
	outcome := Outcome{Action: "accept", Content: map[string]json.RawMessage{}}
	for i, f := range fields {
		if value := f.value(answer.Choices[i]); value != nil {
			outcome.Content[f.name] = value
		}
	}
	return outcome
}

func (f field) value(choice api.Choice) (value json.RawMessage) {
	var chosen []string
	for i, listed := range f.choices() {
		if slices.Contains(choice.Options, strconv.Itoa(i+1)) {
			chosen = append(chosen, listed.Value)
		}
	}
	switch {
	case choice.Empty():
		return f.Default
	case f.Type == "boolean":
		value, _ = json.Marshal(slices.Contains(choice.Options, api.Yes))
	case f.Type == "array":
		value, _ = json.Marshal(chosen)
	case len(chosen) > 0:
		value, _ = json.Marshal(chosen[0])
	case f.Type == "number", f.Type == "integer":
		number, _ := api.ReadNumber(choice.Text)
		value, _ = json.Marshal(number)
	default:
		value, _ = json.Marshal(choice.Text)
	}
	return value
}
