// Package driver is what a session needs from a runtime, whichever it is.
package driver

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"kaiwu/engine/api"
)

// Runtime is one way of running Claude.
type Runtime interface {
	// Start returns once Claude's process runs.
	Start(ctx context.Context, launch Launch, observer Observer) (Process, error)
	// Adopt takes over what an earlier engine started, and reports what it can see of the messages that were on their way.
	// It does not wait: the observer hears the status, or the exit if Claude is gone.
	Adopt(adoption Adoption, observer Observer) Process
	// History reads a conversation while no Claude runs.
	History(transcript string) ([]api.Entry, error)
}

// Launch describes a Claude to start.
type Launch struct {
	Session string
	Name    string
	Dir     string
	Claude  string
	// Env stays in memory.
	Env      []string
	Args     []string
	Controls api.Controls
	// Conversation is the one to resume, if any.
	Conversation string
	Host         string
	Cols, Rows   int
	// LiveControls is false when the deployment has turned them off.
	LiveControls bool
	Options      Options
	// Remember stores what Adopt will need. It is called before Claude starts; a later call replaces the handle.
	Remember func(handle json.RawMessage) error
}

// Options are the settings that apply only where api.Capabilities.Options says so.
type Options struct {
	MaxThinkingTokens int
	Checkpoints       bool
	// Advanced is a JSON object, or empty.
	Advanced string
}

// Adoption describes a Claude that an earlier engine started.
type Adoption struct {
	Session      string
	Handle       json.RawMessage
	Conversation string
	Transcript   string
	Controls     api.Controls
	OnTheirWay   []Message
}

// ErrNotNow means that nothing was done because something is in the way. A Status follows when it is gone.
var ErrNotNow = errors.New("not now")

// Process is a running Claude. Its methods may be called from any goroutine; they take turns.
type Process interface {
	// Deliver hands a message over; evidence follows. After any error the message has not reached Claude.
	Deliver(ctx context.Context, message Message) error
	// Interrupt aborts the turn. If that is for a message, those that Claude has queued are recalled first, where that is possible.
	Interrupt(ctx context.Context, forMessage bool) error
	// Answer settles a request. The answer has been checked against the request's options.
	Answer(ctx context.Context, answer api.Answer) error
	// SetMode and SetModel fail with api.RestartRequired when the change cannot be made and verified.
	SetMode(ctx context.Context, mode api.Mode) error
	// SetModel changes the model, the effort or both. It is called only between turns.
	SetModel(ctx context.Context, model string, effort api.Effort) error
	// Hook takes one of Claude's hook events and returns the hook's output. ctx ends when the hook does.
	Hook(ctx context.Context, payload []byte) []byte
	// Stop ends Claude and all that it started, and returns after the observer has heard of the exit.
	Stop(ctx context.Context) error
	// Leave is called when the engine stops. Once it returns, the observer hears no more.
	Leave()
}

// Terminal is a Process with a screen and an input box.
type Terminal interface {
	Attach() api.AttachCommand
	Screen() string
	Drafts
}

// Rewinder is a Process that may keep checkpoints.
type Rewinder interface {
	// Rewind takes a message as api.RewindFiles does.
	Rewind(ctx context.Context, message string, apply bool) (api.Checkpoint, error)
}

// Rewind fails with api.NoCheckpoints unless the process is a Rewinder.
func Rewind(ctx context.Context, process Process, message string, apply bool) (api.Checkpoint, error) {
	if rewinder, ok := process.(Rewinder); ok {
		return rewinder.Rewind(ctx, message, apply)
	}
	return api.Checkpoint{}, api.NoCheckpoints.Err()
}

// Message is one attempt to deliver a message.
type Message struct {
	ID     string
	Text   string
	Extras *api.Extras
	// To is a teammate's name, or empty for the lead.
	To string
	// Literal keeps a leading /name from being a command.
	Literal bool
	// Conversation is the one it was written for.
	Conversation string
	// Began tells this attempt from others, and Claude's record of it from older records of the same text.
	Began time.Time
	// Behind means that an earlier message waits in Claude's queue.
	Behind bool
}
