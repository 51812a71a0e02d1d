package driver

import (
	"kaiwu/engine/api"
	"kaiwu/engine/evidence"
)

// Observer hears what a Process does, in order. Only Check and Recall wait for the session, which never waits for a Process.
type Observer interface {
	Report(Report)
	// Notice adds a row of Kaiwu's own to the conversation.
	Notice(*api.Problem)
	// Exited comes last. Messages that Claude still has by then are unconfirmed.
	Exited(Exit)

	// Check says whether a prompt that was submitted in the terminal may run.
	Check(evidence.Prompt) evidence.Verdict
	// Recall returns the messages to take back out of Claude's queue, oldest first.
	Recall() []Message
}

// Report is one change, which takes effect as a whole: a message never leaves the
// list before the conversation shows it, nor while the session still looks idle.
type Report struct {
	Status Status
	// Log is nil if the conversation has not changed.
	Log      *Log
	Evidence []evidence.Evidence
}

// Log is the conversation, and the replies that are not recorded yet. The observer may keep both.
type Log struct{ Recorded, Streaming []api.Entry }

// Status is what is known of a running Claude.
type Status struct {
	Ready bool
	// Busy means that the lead's own turn is in flight.
	Busy bool
	// Background means that Claude runs commands or subagents in the background which would end with the engine.
	Background bool
	// MayHold means that Claude may have a prompt that it has not recorded, even if it is not Busy.
	MayHold bool
	// ShowsQueue means that a terminal shows prompts in Claude's own queue.
	ShowsQueue bool
	// BetweenTurns means that a prompt that came now could run before those in that queue.
	BetweenTurns bool
	// TurnRecorded means that no turn runs, and that the conversation has all there will be of the last one.
	TurnRecorded bool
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
}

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
