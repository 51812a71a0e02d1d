package api

import "slices"

// Attention says whether a session needs the user, and for what. The engine works it out, so that all clients agree.
type Attention struct {
	Level Level `json:"level"`
	// Needs is empty unless Level is NeedsYou. Requests come first.
	Needs []Need `json:"needs,omitempty"`
	// Ready means that Claude waits for a new message: its last turn is over and recorded,
	// no message is pending, and Needs is empty.
	Ready bool `json:"ready"`
}

// Has reports whether one of the needs is of this kind.
func (a Attention) Has(kind NeedKind) bool {
	return slices.ContainsFunc(a.Needs, func(need Need) bool { return need.Kind == kind })
}

// Level is the group in which a session is listed.
type Level string

// The levels of attention.
const (
	NeedsYou Level = "needs_you"
	AtWork   Level = "working"
	AtRest   Level = "idle"
	AtEnd    Level = "stopped"
)

// Levels lists the levels, most urgent first.
var Levels = []Level{NeedsYou, AtWork, AtRest, AtEnd}

// Need is one thing that will not go on until the user acts.
type Need struct {
	Kind NeedKind `json:"kind"`
	// ID is that of the request or the pending message. It is empty for the other kinds.
	ID string `json:"id,omitempty"`
}

// NeedKind says what the user is needed for.
type NeedKind string

// The kinds of need.
const (
	// RequestNeed is an open request.
	RequestNeed NeedKind = "request"
	// ProblemNeed is the session's Problem, when that keeps Claude from working or a message from going.
	ProblemNeed NeedKind = "problem"
	// LimitNeed is a usage limit that ended the last turn. Usage.Limit has Claude's words.
	LimitNeed NeedKind = "limit"
	// UndeliveredNeed is a message that failed, or whose arrival could not be confirmed.
	UndeliveredNeed NeedKind = "undelivered"
	// HeldNeed is a message that is held until the user sends or discards it.
	HeldNeed NeedKind = "held"
)

// SessionAction is something that can be done with a session in some of its states only.
type SessionAction string

// The actions on a session.
const (
	// OpenTerminalAction stands for all that needs the terminal: attaching to it, and reading its screen.
	OpenTerminalAction SessionAction = "attach"
	InterruptAction    SessionAction = "interrupt"
	StartRunAction     SessionAction = "run"
	StopAction         SessionAction = "stop"
	ResumeAction       SessionAction = "resume"
)

// Allows reports whether the action can be taken now.
func (s Session) Allows(action SessionAction) bool { return slices.Contains(s.Actions, action) }

// FindRequest returns the open request with this id.
func (s *Session) FindRequest(id string) (Request, bool) {
	if at := slices.IndexFunc(s.Requests, func(request Request) bool { return request.ID == id }); at >= 0 {
		return s.Requests[at], true
	}
	return Request{}, false
}
