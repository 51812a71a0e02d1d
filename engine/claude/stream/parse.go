package stream

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/permission"
)

// line has the fields of all types of line.
type line struct {
	Type         string `json:"type"`
	Subtype      string `json:"subtype"`
	UUID         string `json:"uuid"`
	Conversation string `json:"session_id"`
	// Parent is set for what a subagent says.
	Parent string `json:"parent_tool_use_id"`
	Replay bool   `json:"isReplay"`

	State       string    `json:"state"`
	Command     string    `json:"command_uuid"`
	Model       string    `json:"model"`
	Mode        api.Mode  `json:"permissionMode"`
	Names       []string  `json:"slash_commands"`
	Commands    []command `json:"commands"`
	Tool        string    `json:"tool_name"`
	Task        string    `json:"task_id"`
	AgentType   string    `json:"subagent_type"`
	Error       string    `json:"error"`
	Errors      []string  `json:"errors"`
	Reason      string    `json:"terminal_reason"`
	Cost        float64   `json:"total_cost_usd"`
	UsedByModel map[string]struct {
		Window int `json:"contextWindow"`
	} `json:"modelUsage"`

	Event struct {
		Type  string `json:"type"`
		Delta block  `json:"delta"`
	} `json:"event"`
	Message struct {
		Model   string  `json:"model"`
		Content []block `json:"content"`
	} `json:"message"`

	RequestID string `json:"request_id"`
	Request   struct {
		Subtype     string          `json:"subtype"`
		Tool        string          `json:"tool_name"`
		Input       json.RawMessage `json:"input"`
		Suggestions json.RawMessage `json:"permission_suggestions"`
		Agent       string          `json:"agent_id"`
		permission.Limits
		permission.Elicitation
	} `json:"request"`
	Response struct {
		Subtype   string          `json:"subtype"`
		RequestID string          `json:"request_id"`
		Reply     json.RawMessage `json:"response"`
		Error     string          `json:"error"`
	} `json:"response"`
}

type block struct {
	Text     string `json:"text"`
	Thinking string `json:"thinking"`
}

func (b block) event(kind Kind) Event {
	if b.Thinking != "" {
		return Event{Kind: kind, Block: api.ThinkingEntry, Text: b.Thinking}
	}
	return Event{Kind: kind, Block: api.AssistantEntry, Text: b.Text}
}

// parser reads the lines of one process.
type parser struct {
	model string // of the present turn
}

func (p *parser) parse(data []byte) Event {
	var l line
	err := json.Unmarshal(data, &l)
	// Types of line use one name for fields of different types, and the rest of such a line is good.
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); (err != nil && !mistyped) || l.Type == "" {
		return garbled(data)
	}
	switch l.Type {
	case "system":
		return p.system(&l)
	case "stream_event", "assistant", "user":
		return l.speech()
	case "result":
		return Event{
			Kind: TurnEnded, Text: strings.Join(l.Errors, "\n"), Limited: strings.HasPrefix(l.Subtype, "error_max_"),
			Aborted: strings.HasPrefix(l.Reason, "aborted"),
			Usage:   api.Usage{CostUSD: l.Cost, ContextWindow: l.UsedByModel[p.model].Window},
		}
	case "command_lifecycle":
		return Event{Kind: map[string]Kind{"queued": Queued, "started": Started}[l.State], ID: l.Command}
	case "control_request":
		return l.asking()
	case "control_cancel_request":
		return Event{Kind: Withdrawn, ID: l.RequestID}
	case "control_response":
		if l.Response.Subtype != "success" {
			return Event{Kind: Answered, ID: l.Response.RequestID, Text: cmp.Or(l.Response.Error, "error")}
		}
		return Event{Kind: Answered, ID: l.Response.RequestID, Reply: l.Response.Reply}
	}
	return Event{}
}

func (l *line) asking() Event {
	switch asked := l.Request; asked.Subtype {
	case "can_use_tool":
		call := permission.Call{Tool: asked.Tool, Input: asked.Input, Suggestions: asked.Suggestions, Limits: &asked.Limits}
		return Event{Kind: Asked, ID: l.RequestID, Call: call, Agent: asked.Agent}
	case "elicitation":
		return Event{Kind: Elicited, ID: l.RequestID, Elicitation: &asked.Elicitation}
	}
	return Event{Kind: AskedOther, ID: l.RequestID}
}

func (p *parser) system(l *line) Event {
	switch l.Subtype {
	case "init":
		p.model = l.Model
		event := Event{Kind: TurnBegan, Conversation: l.Conversation, Controls: api.Controls{Model: l.Model, Mode: l.Mode}}
		for _, name := range l.Names {
			event.Commands = append(event.Commands, "/"+name)
		}
		return event
	case "status", "commands_changed":
		return Event{Kind: Changed, Controls: api.Controls{Mode: l.Mode}, Commands: commandNames(l.Commands)}
	case "session_state_changed":
		if l.State == "idle" {
			return Event{Kind: Resting}
		}
		return Event{Kind: Working}
	case "permission_denied":
		return Event{Kind: Denied, Call: permission.Call{Tool: l.Tool}}
	case "task_started":
		return Event{Kind: TaskBegan, ID: l.Task, Text: l.AgentType}
	case "task_notification":
		return Event{Kind: TaskEnded, ID: l.Task}
	}
	return Event{}
}

func (l *line) speech() Event {
	// A command's output is dressed up as a message, but recorded as something else.
	output := l.Replay || (l.Message.Model == "<synthetic>" && l.Error == "")
	switch {
	case l.Parent != "" || output:
		return Event{}
	case l.Event.Type == "content_block_start":
		return Event{Kind: BlockBegan}
	case l.Event.Delta != block{}:
		return l.Event.Delta.event(Delta)
	case l.Type == "stream_event":
		return Event{}
	}
	event := Event{Kind: Finished}
	if l.Type == "assistant" && l.Error == "" && len(l.Message.Content) > 0 {
		event = l.Message.Content[0].event(Finished)
	}
	event.ID, event.LoggedOut = l.UUID, l.Error == "authentication_failed"
	return event
}
