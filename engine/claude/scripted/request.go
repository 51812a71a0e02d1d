package scripted

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"kaiwu/internal/pattern"
)

// Suggestion is what the model offers when Claude asks what the user might type next.
const Suggestion = "run the tests"

type messagesRequest struct {
	Model  string `json:"model"`
	System blocks `json:"system"`
	Tools  []struct {
		Name string `json:"name"`
	} `json:"tools"`
	Messages []message `json:"messages"`
	Metadata struct {
		// UserID includes the conversation's id.
		UserID string `json:"user_id"`
	} `json:"metadata"`
	Thinking struct {
		Budget  int    `json:"budget_tokens"`
		Display string `json:"display"`
	} `json:"thinking"`
	OutputConfig struct {
		Effort string `json:"effort"`
	} `json:"output_config"`
}

type message struct {
	Role    string `json:"role"`
	Content blocks `json:"content"`
}

type block struct {
	Type    string `json:"type"`
	Text    string `json:"text"`
	Content blocks `json:"content"`
}

// blocks is content, which the API takes as a list or as one string.
type blocks []block

func (b *blocks) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*b = blocks{{Type: "text"}}
		return json.Unmarshal(data, &(*b)[0].Text)
	}
	return json.Unmarshal(data, (*[]block)(b))
}

var (
	// steered matches a message that Claude absorbed into a running turn. Depending on version
	// and model it is a block of its own, or part of a reminder, system message or tool result.
	steered = pattern.Lazy(`(?s)The user sent a new message while you were working:\n(.*?)\n\n` +
		`(?:This is how Claude Code surfaces|IMPORTANT: After completing)`)
	planFile = pattern.Lazy(`(?:/|\b[A-Za-z]:\\)\S+[/\\]plans[/\\][\w-]+\.md`)
)

// claudesOwn matches a whole block that Claude writes in the user's role, and so not a message that only begins
// like one. Shell mode's <bash-input> is not among them, so that a message that ran as a command shows.
var claudesOwn = pattern.Lazy(`(?s)^(?:` + strings.Join([]string{
	`<system-reminder>.*</system-reminder>`,
	`<local-command-\w+>.*</local-command-\w+>`,
	`<command-name>.*</command-name>\s*<command-message>.*</command-(?:message|args)>`,
	`<task-notification>.*</task-notification>`,
	// A teammate's report to its lead.
	`Another Claude session sent a message:\n<teammate-message .*`,
	`\[Request interrupted by user[^\]\n]*\]`,
	`\[Image: source:[^\n]*\]`,
	`This session is being continued from a previous conversation that ran out of context\..*`,
}, "|") + `)\s*$`)

// answered returns the number of messages up to the model's last one.
func (r messagesRequest) answered() int {
	for i, message := range slices.Backward(r.Messages) {
		if message.Role == "assistant" {
			return i + 1
		}
	}
	return 0
}

// position names the conversation and how far the model has answered it.
func (r messagesRequest) position() string {
	replies := 0
	for _, message := range r.Messages {
		if message.Role == "assistant" {
			replies++
		}
	}
	return fmt.Sprint(r.Metadata.UserID, replies)
}

func (r messagesRequest) prompt(received time.Time) Prompt {
	prompt := Prompt{
		Model: r.Model, Effort: r.OutputConfig.Effort, ThinkingBudget: r.Thinking.Budget, ThinkingDisplay: r.Thinking.Display, Time: received,
	}
	for _, part := range r.System {
		prompt.System += part.Text
	}
	for _, tool := range r.Tools {
		prompt.Tools = append(prompt.Tools, tool.Name)
	}
	for _, message := range r.Messages[r.answered():] {
		for _, part := range message.Content {
			prompt.add(message.Role, part)
		}
	}
	return prompt
}

func (p *Prompt) add(role string, part block) {
	text := part.Text
	if part.Type == "image" {
		p.Images++
	}
	if part.Type == "tool_result" {
		for _, piece := range part.Content {
			text += piece.Text
		}
		p.ToolResults = append(p.ToolResults, text)
	}
	if path := planFile().FindString(text); path != "" {
		p.PlanFile = path
	}
	absorbed := steered().FindAllStringSubmatch(text, -1)
	for _, match := range absorbed {
		p.Texts = append(p.Texts, match[1])
	}
	if role == "user" && part.Type == "text" && absorbed == nil && !claudesOwn().MatchString(text) {
		// Claude trims what the user wrote, and ends all but the last of several messages with a line break.
		p.Texts = append(p.Texts, strings.TrimSuffix(text, "\n"))
	}
}

// errand returns the reply to a request that Claude makes for its own purposes.
func (r messagesRequest) errand(prompt Prompt) (reply string, ok bool) {
	switch text := prompt.LastText(); {
	case strings.HasPrefix(text, "[SUGGESTION MODE"):
		return Suggestion, true
	case strings.HasPrefix(text, "CRITICAL: Respond with TEXT ONLY"):
		return "<analysis>Scripted.</analysis>\n<summary>A scripted conversation.</summary>", true
	case len(r.Tools) == 0:
		return `{"title":"Scripted session"}`, true
	}
	return "", false
}
