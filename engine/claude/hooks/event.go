// Package hooks is Kaiwu's side of Claude Code's hooks: the plugin that
// registers them, the command they run, and the events and replies.
package hooks

import (
	"encoding/json"
	"os"
	"slices"
	"strings"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/permission"
)

// The hook events that Kaiwu listens to.
const (
	SessionStart       = "SessionStart"
	SessionEnd         = "SessionEnd"
	UserPromptSubmit   = "UserPromptSubmit"
	MessageDisplay     = "MessageDisplay"
	PreToolUse         = "PreToolUse"
	PermissionRequest  = "PermissionRequest"
	Elicitation        = "Elicitation"
	PostToolUse        = "PostToolUse"
	PostToolUseFailure = "PostToolUseFailure"
	PreCompact         = "PreCompact"
	SubagentStop       = "SubagentStop"
	Stop               = "Stop"
	StopFailure        = "StopFailure"
	PostModelSwitch    = "PostModelSwitch"
)

// Event is a hook's payload. Which fields are set depends on Name.
type Event struct {
	Name         string `json:"hook_event_name"`
	Conversation string `json:"session_id"`
	// Transcript is empty if it has to be looked for.
	Transcript string `json:"transcript_path"`
	Dir        string `json:"cwd"`
	// Agent is empty for the lead.
	Agent     string `json:"agent_id"`
	AgentType string `json:"agent_type"`

	Mode    api.Mode `json:"permission_mode"`
	Model   string   `json:"model"`
	ToModel string   `json:"to_model"`
	Effort  struct {
		Level api.Effort `json:"level"`
	} `json:"effort"`

	Source string `json:"source"`
	Reason string `json:"reason"`
	Prompt string `json:"prompt"`

	MessageID string `json:"message_id"`
	Index     int    `json:"index"`
	Delta     string `json:"delta"`

	Tool        string          `json:"tool_name"`
	ToolInput   json.RawMessage `json:"tool_input"`
	ToolUseID   string          `json:"tool_use_id"`
	Suggestions json.RawMessage `json:"permission_suggestions"`

	permission.Elicitation

	LastReply       string            `json:"last_assistant_message"`
	BackgroundTasks []json.RawMessage `json:"background_tasks"`
	Error           string            `json:"error"`
}

// Parse reads a payload. A field whose type has changed is left empty.
func Parse(payload []byte) Event {
	var event Event
	_ = json.Unmarshal(payload, &event) // what could be read is used; an event with no name is ignored
	if event.Name == SessionStart && event.Resumed() {
		// Resumed in another folder, Claude names a file for that folder, and goes on writing the old one.
		if _, err := os.Stat(event.Transcript); err != nil {
			event.Transcript = ""
		}
	}
	return event
}

// Typed reports whether somebody submitted the prompt; Claude also prompts itself.
func (e Event) Typed() bool { return !strings.HasPrefix(e.Prompt, "<task-notification>") }

// AgentName is empty for the lead.
func (e Event) AgentName() string {
	if e.Agent != "" && e.AgentType != "" {
		return e.AgentType
	}
	return e.Agent
}

// Call is the tool call that a PermissionRequest is about.
func (e Event) Call() permission.Call {
	return permission.Call{Tool: e.Tool, Input: e.ToolInput, Suggestions: e.Suggestions}
}

// Resumed reports whether a SessionStart opens a conversation that existed before.
func (e Event) Resumed() bool { return e.Source == "resume" }

// Switching reports whether a SessionEnd is followed by another conversation in the same process.
func (e Event) Switching() bool { return e.Reason == "clear" || e.Reason == "resume" }

// CausedBy reports whether the /command leads to a SessionEnd like this one.
func (e Event) CausedBy(command string) bool {
	if e.Switching() {
		return slices.Contains([]string{"/clear", "/new", "/reset", "/resume", "/continue", "/branch", "/fork"}, command)
	}
	return e.Reason != "other" && slices.Contains([]string{"/exit", "/quit", "/logout"}, command)
}

// LoggedOut reports whether a StopFailure is for want of a valid login.
func (e Event) LoggedOut() bool { return e.Error == "authentication_failed" }

// StartsAgent reports whether the tool call lasts as long as a subagent, whose own calls are reported too.
func (e Event) StartsAgent() bool { return e.Tool == "Agent" || e.Tool == "Task" }

// BlockPrompt is the reply to UserPromptSubmit that keeps a prompt from the model and puts it back in the box.
func BlockPrompt(reason string) []byte {
	reply, _ := json.Marshal(struct {
		Decision string `json:"decision"`
		Reason   string `json:"reason"`
	}{"block", reason})
	return reply
}

// Decide is the reply to PermissionRequest.
func Decide(decision json.RawMessage) []byte {
	return []byte(`{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":` + string(decision) + `}}`)
}

// Outcome is the reply to Elicitation.
func Outcome(outcome permission.Outcome) []byte {
	specific, _ := json.Marshal(struct {
		Event string `json:"hookEventName"`
		permission.Outcome
	}{Elicitation, outcome})
	return []byte(`{"hookSpecificOutput":` + string(specific) + `}`)
}
