package api

import (
	"strings"
	"time"
)

// Entry is one row of a conversation.
type Entry struct {
	ID   string    `json:"id"`
	Kind EntryKind `json:"kind"`
	// Text is the message; for a tool, a one-line summary of its input. For a notice
	// with a Notice code the engine leaves it empty and a client fills it in.
	Text   string    `json:"text"`
	Time   time.Time `json:"time"`
	Tool   Tool      `json:"tool,omitzero"`
	Notice Problem   `json:"notice,omitzero"`
	// Message is the id of the message of Kaiwu's that this is the record of. Outside its session, only a message
	// with Extras has its id, and Text lists the extras.
	Message string  `json:"message,omitempty"`
	Extras  *Extras `json:"extras,omitempty"`
	// To and Route are set for a RoutedEntry.
	To    string `json:"to,omitempty"`
	Route *Route `json:"route,omitempty"`
	// Outcome is set on the last entry of a turn that has ended.
	Outcome Outcome `json:"outcome,omitempty"`
	// Streaming marks a reply that is not in Claude's transcript yet. It is replaced, under another id, once it is.
	Streaming bool `json:"streaming,omitempty"`
}

// Excerpt returns the start of the text, on one line.
func (e Entry) Excerpt() string {
	const most = 60
	runes := []rune(strings.Join(strings.Fields(e.Text), " "))
	if len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return string(runes)
}

// EntryKind says who or what an entry comes from.
type EntryKind string

// The kinds of entry.
const (
	UserEntry      EntryKind = "user"
	RoutedEntry    EntryKind = "routed"
	AssistantEntry EntryKind = "assistant"
	ThinkingEntry  EntryKind = "thinking"
	ToolEntry      EntryKind = "tool"
	NoticeEntry    EntryKind = "notice"
)

// Outcome is how a turn ended.
type Outcome string

// The outcomes of a turn.
const (
	Completed Outcome = "completed"
	// Interrupted is a turn that was stopped before its end: by the user, by a limit, or because Claude itself ended.
	Interrupted Outcome = "interrupted"
	// Errored is a turn that ended in an API error.
	Errored Outcome = "error"
)

// LogChange replaces everything from index From on with Entries. The first one of a stream is the whole conversation.
type LogChange struct {
	Seq     uint64  `json:"seq"`
	From    int     `json:"from"`
	Entries []Entry `json:"entries"`
}

// Apply returns log with the change made. It reuses log's storage.
func (c LogChange) Apply(log []Entry) []Entry { return append(log[:c.From], c.Entries...) }
