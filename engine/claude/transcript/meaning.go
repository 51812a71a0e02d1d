package transcript

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/tools"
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
	case len(m.results) > 0:
		m.step = step{kind: answering}
	case r.CompactSummary:
	case r.Sidechain && !strings.HasPrefix(text, interruptedMark):
		m.told(text, r.Meta && !r.Origin.machine())
	case r.submitted(text) && r.PromptSource == "sdk":
		m.prompts(r)
	case r.submitted(text):
		m.prompt(text, "")
	case r.Origin.machine(), r.PromptSource == "system", fromAgent(text):
		m.event(Woken, "")
		m.notice(agentNews(text))
		m.step = step{kind: beginning}
	case r.Meta && strings.HasPrefix(text, "Stop hook feedback"):
		m.event(Woken, "")
		m.step = step{kind: answering}
	case r.Meta, m.local(text):
	case strings.HasPrefix(text, interruptedMark):
		m.event(Interrupted, "")
		m.coded(api.NoticeInterrupted, text)
		m.step = step{answering, api.Interrupted}
	case text == "/compact" || strings.HasPrefix(text, "/compact "):
		// Claude Code 2.1.250 writes this while it compacts, and the usual command record afterwards.
		m.show(api.UserEntry, text)
	case withoutContext(text) != "" || text == "":
		m.prompt(text, "")
	}
}

// submitted reports whether Claude itself says that somebody sent the text as a prompt.
// It is then the user's, however much it looks like one of Claude's own records.
func (r *record) submitted(text string) bool {
	switch {
	case r.Meta || r.Origin.machine() || r.PromptSource == "":
		return false
	case r.Origin.human():
		return true
	}
	// Older versions do not name the origin of a task's notification.
	return r.PromptSource == "sdk" && (r.TurnOrigin == "sdk" || !fromAgent(text))
}

func (m *meaning) prompt(text, sentAs string) {
	text = Unwrap(text)
	m.step = step{kind: prompting}
	event := m.event(Prompted, text)
	if event.SentAs = sentAs; strings.HasPrefix(text, forwardStart) {
		event.Record += ".forward" + strconv.Itoa(len(m.events))
		return
	}
	plain, id := withoutTags(text)
	event.Prompt = cmp.Or(withoutContext(plain), plain)
	m.show(api.UserEntry, event.Prompt).Message = id
}

// prompts takes a record of a Claude with no terminal. Messages that waited together share one, with a block each.
// A block of context belongs to the words after it, or if there are none, to those before it.
func (m *meaning) prompts(r *record) {
	var texts []string
	context := ""
	for _, part := range r.Message.Content {
		switch {
		case part.Type != "text":
		case withoutContext(part.Text) == "" && part.Text != "":
			context += part.Text
		default:
			texts, context = append(texts, context+part.Text), ""
		}
	}
	if last := len(texts) - 1; last < 0 && context != "" {
		texts = []string{context}
	} else if context != "" {
		texts[last] += context
	}
	sentAs := append(slices.Clip(r.Merged), r.UUID)
	if len(sentAs) != len(texts) {
		sentAs = make([]string, len(texts))
	}
	for i, text := range texts {
		if i < len(texts)-1 {
			text = strings.TrimSuffix(text, "\n") // Claude's own
		}
		m.prompt(text, sentAs[i])
	}
}

// local takes a slash or shell command, or the output of one, and reports whether text was that.
func (m *meaning) local(text string) bool {
	if command := commandOf(text); command != "" {
		m.event(Command, command).SentAs = m.id
		m.show(api.UserEntry, command)
		if m.step = (step{kind: beginning}); isBuiltIn(text) {
			m.step.outcome = api.Completed // it may give no output
		}
		return true
	}
	output, found := outputOf(text)
	if found {
		m.event(TurnClosed, "")
		m.notice(output)
		m.step = step{answering, api.Completed}
	}
	return found
}

func (m *meaning) assistant(r *record) {
	if r.APIError {
		text := r.Message.Content.text()
		m.event(TurnEnded, text)
		m.coded(api.NoticeAPIError, text)
		m.step = step{answering, api.Errored}
		return
	}
	if r.Message.Model == "<synthetic>" && r.Message.Content.text() == "No response requested." {
		m.step = step{closing, api.Interrupted} // a resume closes an unanswered turn with this
		return
	}
	// A block can be written before the reply has a reason to stop, so words count as the end until more follows.
	m.step = step{kind: answering}
	if !r.CutOff && (r.Message.Stop == "end_turn" || r.Message.Stop != "tool_use" && r.Message.Content.text() != "") {
		m.step.outcome = api.Completed
	}
	for _, part := range r.Message.Content {
		switch {
		case part.Type == "text" && strings.TrimSpace(part.Text) != "":
			m.event(Replied, part.Text)
			m.show(api.AssistantEntry, part.Text)
		case part.Type == "thinking" && strings.TrimSpace(part.Thinking) != "":
			m.show(api.ThinkingEntry, part.Thinking)
		case part.Type == "tool_use":
			added := m.show(api.ToolEntry, Summarize(part.Name, part.Input))
			added.Tool, added.call = tools.Call(part.ID, part.Name, part.Input), part.ID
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
		m.event(TurnClosed, "")
		m.step = step{closing, api.Completed}
	case "stop_hook_summary":
		m.event(TurnClosed, "")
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
		m.prompt(text, queued.SentAs)
	} else {
		m.notice(agentNews(text))
	}
	m.step = step{kind: answering} // it joins the turn that is running
}

func (m *meaning) queue(r *record) {
	text := Unwrap(r.Content.text())
	switch {
	case r.Operation == "enqueue":
		m.event(Enqueued, text)
	case strings.HasPrefix(r.Operation, "pop"):
		m.event(PulledBack, text)
	case r.Reason == "dropped_by_hook":
		m.event(Blocked, "").Prompt = text
	}
}

func (m *meaning) event(kind EventKind, text string) *Event {
	m.events = append(m.events, Event{Kind: kind, Text: text, Record: m.nextRow(), Time: m.time, Controls: m.controls})
	return &m.events[len(m.events)-1]
}

// nextRow returns the id that the record's next entry gets.
func (m *meaning) nextRow() string {
	if len(m.rows) == 0 {
		return m.id
	}
	return m.id + "." + strconv.Itoa(len(m.rows))
}

func (m *meaning) show(kind api.EntryKind, text string) *row {
	m.rows = append(m.rows, row{Entry: api.Entry{ID: m.nextRow(), Kind: kind, Text: text, Time: m.time}})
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
