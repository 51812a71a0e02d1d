package driver

import "kaiwu/engine/api"

// Observer hears what a Process does, in order. Its methods never block.
type Observer interface {
	Status(Status)
	// Log gives the conversation, and the replies that are not recorded yet. The observer may keep both.
	Log(recorded, streaming []api.Entry)
	Receipt(Receipt)
	// Notice adds a row of Kaiwu's own to the conversation.
	Notice(*api.Problem)
	// Exited comes last. Messages with no final receipt by then are unconfirmed.
	Exited(Exit)
}

// Status is what is known of a running Claude.
type Status struct {
	Ready bool
	// Busy means that the lead's own turn is in flight.
	Busy bool
	// Obstacle is why Deliver would fail with ErrNotNow.
	Obstacle api.Reason
	Draft    *api.Draft
	// Deciding means that a tool call may yet ask for permission, so the mode cannot change.
	Deciding bool
	Requests []api.Request
	Problem  *api.Problem

	// Runtime is set when it may differ from the one that was asked for.
	Runtime api.Runtime
	Usage   api.Usage

	PID          int
	Host         string
	Can          api.Capabilities
	Controls     api.Controls
	Conversation string
	Transcript   string
	// Dir is the folder that Claude works in, or empty until it has said so.
	Dir string
	// SwitchedByMessage means that one of the session's own messages, such as /clear, led to this conversation.
	SwitchedByMessage bool
}

// Receipt says what became of a message.
type Receipt struct {
	Message string
	Fate    Fate
	// Problem explains Refused and Lost.
	Problem *api.Problem
}

// Fate is a step on a message's way.
type Fate int

// The fates. Queued and Lost may be followed by another.
const (
	// Queued: Claude shows it in its own queue.
	Queued Fate = iota
	// Delivered: Claude has recorded that it ran.
	Delivered
	// Returned: it did not run, and can safely be sent again.
	Returned
	// PulledBack: the user took it out of Claude's queue into the box.
	PulledBack
	// Refused: Claude or a hook turned it down.
	Refused
	// Lost: there is no telling whether it ran.
	Lost
)

// Exit is how Claude ended.
type Exit struct {
	// Failed is false when the user or Stop ended it.
	Failed     bool
	Problem    *api.Problem
	LastScreen string
	// Dormant means that Claude ended because the engine did.
	Dormant bool
	// Unusable means that this runtime did not work, before any message was sent, and another one might.
	Unusable bool
}
