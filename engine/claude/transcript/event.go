// Package transcript follows the JSONL file in which Claude Code records a conversation. It only ever reads.
package transcript

import (
	"time"

	"kaiwu/engine/api"
)

// Event is something that the transcript says the lead did.
type Event struct {
	Kind EventKind
	Text string
	// Prompt is the text that was Blocked, where Claude repeats it. For Prompted, it is the part of Text that the log shows.
	Prompt string
	// Record is the same whenever this event is read. Where the event has an entry, it is that entry's id.
	Record string
	// SentAs is the id that a program gave the prompt when it sent it.
	SentAs string
	Time   time.Time
	// Controls holds what the record says of model, effort and mode.
	Controls api.Controls
}

// EventKind says what happened, and what an Event's Text is.
type EventKind string

// The kinds of event.
const (
	// Prompted: a typed prompt ran as a turn or was absorbed into one. Text is the user's words.
	Prompted EventKind = "prompted"
	// Woken: a turn that nobody typed began, or a Stop hook made one go on.
	Woken EventKind = "woken"
	// Enqueued: Claude put Text in its queue.
	Enqueued EventKind = "enqueued"
	// PulledBack: Text left the queue for the input box.
	PulledBack EventKind = "pulled-back"
	// Command: Text, as in "/name args" or "!ls", ran. A turn may follow. Commands that only open a dialog leave no record.
	Command EventKind = "command"
	// UnknownCommand: Claude dropped Text, as in "/name".
	UnknownCommand EventKind = "unknown-command"
	// Blocked: a hook stopped a prompt. Text is Claude's message, if it gave one.
	Blocked EventKind = "blocked"
	// Replied: Text is one finished block of a reply.
	Replied EventKind = "replied"
	// ToolDone: the call whose tool_use_id is Text has its result.
	ToolDone EventKind = "tool-done"
	// Interrupted: the user stopped the turn. No TurnEnded follows.
	Interrupted EventKind = "interrupted"
	// TurnEnded: the turn finished, or failed with the API error in Text.
	TurnEnded EventKind = "turn-ended"
	// TurnClosed: the Stop hooks have run, or a command has given its output.
	TurnClosed EventKind = "turn-closed"
)
