// Package stream is the JSON lines that Claude Code exchanges with a program when it shows no terminal.
package stream

import (
	"encoding/json"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/permission"
)

// Event is what one line of Claude's output says. Which fields are set depends on Kind.
type Event struct {
	Kind     Kind
	ID, Text string
	// Block says whether Text is a reply or thinking.
	Block api.EntryKind

	Conversation string
	Controls     api.Controls
	// Commands are the slash commands that Claude has, each as "/name".
	Commands []string

	Call        permission.Call
	Elicitation *permission.Elicitation
	Agent       string
	Reply       json.RawMessage

	// Usage has the conversation's cost so far and the model's context window.
	Usage api.Usage
	// Limited says that a limit on turns or money ended the turn, and LoggedOut that Claude has no valid login.
	Limited, LoggedOut bool
	// Aborted says that the turn was interrupted.
	Aborted bool
}

// Kind says what happened.
type Kind string

// The kinds of event. A line that says nothing of use has none.
const (
	// Garbled: a line could not be read. Text is how it began.
	Garbled Kind = "garbled"
	// Working and Resting frame all of Claude's activity, background work included.
	Working Kind = "working"
	Resting Kind = "resting"
	// TurnBegan has the Conversation, Controls and Commands.
	TurnBegan Kind = "turn-began"
	// TurnEnded has the Usage, and in Text any errors that the transcript does not show.
	TurnEnded Kind = "turn-ended"
	// Changed has new Controls or Commands.
	Changed Kind = "changed"

	// Queued and Started: Claude has taken, and then begun to run, the message with this ID.
	Queued  Kind = "queued"
	Started Kind = "started"

	// BlockBegan: the lead began a block of a reply. Each Delta adds Text to it.
	BlockBegan Kind = "block-began"
	Delta      Kind = "delta"
	// Finished: the lead's transcript is about to get a record with this ID. Text is set for a reply or thinking.
	Finished Kind = "finished"

	// TaskBegan and TaskEnded: background work with this ID, for a subagent of type Text.
	TaskBegan Kind = "task-began"
	TaskEnded Kind = "task-ended"

	// Asked: request ID is about a Call by Agent, or by the lead. It needs a Decision, unless it is Withdrawn.
	Asked     Kind = "asked"
	Withdrawn Kind = "withdrawn"
	// Elicited is Asked for an Elicitation.
	Elicited Kind = "elicited"
	// Denied: Claude did not run a call of the Call's Tool.
	Denied Kind = "denied"
	// AskedOther: request ID needs a Refusal.
	AskedOther Kind = "asked-other"
	// Answered: Kaiwu's request ID has its Reply, or failed with Text.
	Answered Kind = "answered"
)
