// Package api is what the engine and its clients exchange: the wire types, the
// methods, and the client that calls them.
package api

import "time"

// Session is everything a client shows about one session, except its conversation.
type Session struct {
	ID      string  `json:"id"`
	Name    string  `json:"name"`
	Dir     string  `json:"dir"`
	Runtime Runtime `json:"runtime"`
	Host    string  `json:"host"`
	State   State   `json:"state"`
	// Attention and Actions follow from the other fields.
	Attention Attention       `json:"attention"`
	Actions   []SessionAction `json:"actions"`
	// Profile is the name of the backend profile, or empty for Claude's own login.
	Profile string `json:"profile"`
	// Error is Problem in words. The engine leaves it empty; a client fills it in its own language.
	Error   string   `json:"error"`
	Problem *Problem `json:"problem,omitempty"`
	// LastScreen is what Claude showed when it failed.
	LastScreen    string      `json:"last_screen,omitempty"`
	PID           int         `json:"pid"`
	ClaudeSession string      `json:"claude_session"`
	Model         string      `json:"model"`
	Effort        Effort      `json:"effort"`
	Mode          Mode        `json:"mode"`
	Pending       []Pending   `json:"pending"`
	Requests      []Request   `json:"requests"`
	Recipients    []Recipient `json:"recipients"`
	Agents        []Agent     `json:"agents"`
	// Worktree is set if Kaiwu made one for the session. Dir is in it, unless Claude has moved elsewhere.
	Worktree *Worktree `json:"worktree,omitempty"`
	// Draft is set while the user's draft holds a message back.
	Draft *Draft `json:"draft,omitempty"`
	// SavedDraft is the copy that ClearDraft kept, until it is restored.
	SavedDraft string `json:"saved_draft,omitempty"`
	// Upcoming holds controls that were accepted and change at the next safe moment.
	Upcoming Controls `json:"upcoming,omitzero"`
	// RestartFor holds controls that could not be changed live and apply when Claude restarts.
	RestartFor Controls     `json:"restart_for,omitzero"`
	Can        Capabilities `json:"can"`
	Created    time.Time    `json:"created"`
	Usage      Usage        `json:"usage,omitzero"`
	// Dormant marks a session that stopped with the engine. A Message with a Caller resumes it.
	Dormant bool `json:"dormant,omitempty"`
}

// Usage is what the present conversation has used. A field is 0 where Claude does not say.
type Usage struct {
	// ContextTokens is how much of the model's ContextWindow the conversation takes up.
	ContextTokens int `json:"context_tokens,omitempty"`
	ContextWindow int `json:"context_window,omitempty"`
	// InputTokens, cached ones included, and OutputTokens are sums over the lead's requests.
	InputTokens  int `json:"input_tokens,omitempty"`
	OutputTokens int `json:"output_tokens,omitempty"`
	// CostUSD is Claude's own estimate, subagents included.
	CostUSD float64 `json:"cost_usd,omitempty"`
	// Limit is what Claude said when a usage or rate limit refused the last request. The next reply clears it.
	Limit string `json:"limit,omitempty"`
}

// State is what a session is doing.
type State string

// The states of a session.
const (
	Starting State = "starting"
	Idle     State = "idle"
	Busy     State = "busy"
	Waiting  State = "waiting" // a request is open
	Stopped  State = "stopped"
	Failed   State = "failed"
)

// Live reports whether Claude is running in this state.
func (s State) Live() bool { return s != Stopped && s != Failed }

// Runtime is the way Claude is driven.
type Runtime string

// The runtimes.
const (
	Terminal Runtime = "terminal"
	SDK      Runtime = "sdk"
	Legacy   Runtime = "legacy"
)

// Capabilities say what a session's runtime can do, so that nobody needs to ask which one it is.
type Capabilities struct {
	// Attach means there is a terminal, with a screen and an input box.
	Attach bool `json:"attach"`
	// LiveControls means that model, effort and mode change without a restart.
	LiveControls bool `json:"live_controls"`
	// Options means that the settings for thinking tokens, checkpoints and advanced options apply.
	Options bool `json:"options"`
	// Rewind means that checkpoints are kept, so that files can be put back.
	Rewind bool `json:"rewind"`

	// Forwards means that named background agents can be sent to, by asking the lead to pass the message on.
	Forwards bool `json:"relays"`

	// SealedTurns means that a running turn takes nothing in: a steer aborts it, and a new mode waits for its end.
	SealedTurns bool `json:"sealed_turns"`
	// NoQuestions means that Claude asks for permissions only: it has no questions and no plans to approve.
	NoQuestions bool `json:"no_questions"`
}

// Draft is the user's unsent text in the terminal's input box.
type Draft struct {
	Text string `json:"text"`
	// Partial means that some of it is scrolled away or folded, so no copy of that part can be kept.
	Partial bool `json:"partial"`
}

// Recipient is someone a message can be sent to.
type Recipient struct {
	ID   string `json:"id"`
	Kind string `json:"kind"` // lead, teammate, broadcast or run
	// Name is empty for the lead, and the team's for Broadcast.
	Name string `json:"name,omitempty"`
}

// Deliveries returns the ways in which a message can reach the recipient while it is busy. A teammate has no choice of them.
func (r Recipient) Deliveries() []Delivery {
	switch r.Kind {
	case Lead:
		return Deliveries
	case string(RunAgent):
		return []Delivery{Steer, Interrupting}
	}
	return nil
}

// TakesExtras reports whether files and review comments can go with a message to the recipient.
func (r Recipient) TakesExtras() bool { return r.Kind == Lead || r.Kind == string(RunAgent) }

// Lead is the session's main agent.
const Lead = "lead"
