package transcript

import (
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"kaiwu/engine/api"
)

const interruptedMark = "[Request interrupted by user"

// meaning is what one record adds to the conversation and what it says happened.
type meaning struct {
	id       string
	time     time.Time
	controls api.Controls

	rows    []row
	events  []Event
	results []block
	step    step
}

type row struct {
	api.Entry
	// call is the tool_use_id of a tool's row.
	call string
}

func interpret(r *record) *meaning {
	m := &meaning{id: r.UUID, controls: api.Controls{Model: r.Message.Model, Effort: r.Effort, Mode: r.Mode}}
	m.time, _ = time.Parse(time.RFC3339, r.Timestamp)
	if m.controls.Model == "<synthetic>" {
		m.controls.Model = ""
	}
	switch r.Type {
	case "user":
		m.user(r)
	case "assistant":
		m.assistant(r)
	case "system":
		m.system(r)
	case "attachment":
		m.attachment(r)
	case "queue-operation":
		m.queue(r)
	}
	return m
}

func (m *meaning) user(r *record) {
	for _, part := range r.Message.Content {
		if part.Type == "tool_result" {
			m.results = append(m.results, part)
			m.event(ToolDone, part.ToolUseID)
		}
	}
	text := r.Message.Content.text()
	switch {
	case len(m.results) > 0, r.CompactSummary:
	case r.Sidechain && !strings.HasPrefix(text, interruptedMark):
		m.told(text, r.Meta && !r.Origin.machine())
	case r.PromptSource == "sdk" && !r.Origin.machine() && !r.Meta && commandOf(text) == "" && !fromAgent(text):
		m.prompts(r.Message.Content)
	case r.Origin.human() && r.PromptSource != "" && !r.Meta && commandOf(text) == "":
		m.prompt(text) // even if it looks like one of Claude's own rows
	case r.Origin.machine(), r.PromptSource == "system", fromAgent(text):
		m.event(Woken, "")
		m.notice(agentNews(text))
	case r.Meta && strings.HasPrefix(text, "Stop hook feedback"):
		m.event(Woken, "")
	case r.Meta, m.local(text):
	case strings.HasPrefix(text, interruptedMark):
		m.event(Interrupted, "")
		m.coded(api.NoticeInterrupted, text)
	case text == "/compact" || strings.HasPrefix(text, "/compact "):
		// Claude Code 2.1.250 writes this while it compacts, and the usual command record afterwards.
		m.show(api.UserEntry, text)
	default:
		m.prompt(text)
	}
}

func (m *meaning) prompt(text string) {
	text = Unwrap(text)
	m.event(Prompted, text)
	if !strings.HasPrefix(text, relayMark) {
		plain, id := withoutTags(text)
		m.show(api.UserEntry, plain).Message = id
	}
}

// prompts takes messages that waited together in a Claude with no terminal, and so share a record.
func (m *meaning) prompts(blocks content) {
	for i, part := range blocks {
		if i < len(blocks)-1 {
			part.Text = strings.TrimSuffix(part.Text, "\n") // Claude's own
		}
		if part.Type == "text" {
			m.prompt(part.Text)
		}
	}
}

// local takes a slash or shell command, or the output of one, and reports whether text was that.
func (m *meaning) local(text string) bool {
	if command := commandOf(text); command != "" {
		m.event(Command, command)
		m.show(api.UserEntry, command)
		return true
	}
	output, found := outputOf(text)
	m.notice(output)
	return found
}

func (m *meaning) assistant(r *record) {
	if r.APIError {
		text := r.Message.Content.text()
		m.event(TurnEnded, text)
		m.coded(api.NoticeAPIError, text)
		return
	}
	for _, part := range r.Message.Content {
		switch {
		case r.Message.Model == "<synthetic>" && part.Text == "No response requested.": // a resume closes an unanswered turn with this
		case part.Type == "text" && strings.TrimSpace(part.Text) != "":
			m.event(Replied, part.Text)
			m.show(api.AssistantEntry, part.Text)
		case part.Type == "thinking" && strings.TrimSpace(part.Thinking) != "":
			m.show(api.ThinkingEntry, part.Thinking)
		case part.Type == "tool_use":
			added := m.show(api.ToolEntry, Summarize(part.Name, part.Input))
			added.Tool, added.call = api.Tool{ID: part.ID, Name: part.Name, Input: string(part.Input)}, part.ID
		}
	}
	// Claude writes no turn_duration record while it has teammates.
	if r.Message.Stop == "end_turn" && len(m.events) > 0 {
		m.event(TurnEnded, "")
	}
}

func (m *meaning) system(r *record) {
	text := r.Content.text()
	switch r.Subtype {
	case "turn_duration":
		m.event(TurnEnded, "")
	case "compact_boundary":
		m.coded(api.NoticeCompacted, text)
	case "local_command":
		if !m.local(text) {
			m.notice(text)
		}
	case "informational":
		m.notice(text)
		if rest, found := strings.CutPrefix(text, "Unknown command: "); found {
			name, _, _ := strings.Cut(rest, " ") // a guess at what was meant may follow
			m.event(UnknownCommand, strings.TrimRight(name, "."))
		}
		if strings.HasPrefix(text, "UserPromptSubmit operation blocked") {
			_, prompt, _ := strings.Cut(text, "\nOriginal prompt: ")
			m.event(Blocked, text).Prompt = Unwrap(prompt)
		}
	}
}

// attachment takes a queued message that joined the running turn. It never gets a user record.
func (m *meaning) attachment(r *record) {
	queued := r.Attachment
	if queued.Type != "queued_command" {
		return
	}
	text := queued.Prompt.text()
	if r.Sidechain {
		m.told(text, false)
	} else if queued.Origin.human() || !queued.Origin.machine() && !queued.Meta && !fromAgent(text) && queued.Mode == "prompt" {
		m.prompt(text)
	} else {
		m.notice(agentNews(text))
	}
}

func (m *meaning) queue(r *record) {
	text := Unwrap(r.Content.text())
	switch {
	case fromAgent(text):
	case r.Operation == "enqueue":
		m.event(Enqueued, text)
	case strings.HasPrefix(r.Operation, "pop"):
		m.event(PulledBack, text)
	case r.Reason == "dropped_by_hook":
		m.event(Blocked, "").Prompt = text
	}
}

func (m *meaning) event(kind EventKind, text string) *Event {
	m.events = append(m.events, Event{Kind: kind, Text: text, Time: m.time, Controls: m.controls})
	return &m.events[len(m.events)-1]
}

func (m *meaning) show(kind api.EntryKind, text string) *row {
	id := m.id
	if len(m.rows) > 0 {
		id = id + "." + strconv.Itoa(len(m.rows))
	}
	m.rows = append(m.rows, row{Entry: api.Entry{ID: id, Kind: kind, Text: text, Time: m.time}})
	return &m.rows[len(m.rows)-1]
}

func (m *meaning) notice(text string) {
	if text = strings.TrimSpace(ansi.Strip(text)); text != "" {
		m.show(api.NoticeEntry, text)
	}
}

func (m *meaning) coded(code api.Code, words string) {
	m.show(api.NoticeEntry, "").Notice = *code.With(api.Args{Detail: words})
}
