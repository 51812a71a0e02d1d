package store

import (
	"encoding/json"
	"time"

	"kaiwu/engine/api"
)

// These types are stored as JSON. Fields may be added; renaming or removing one needs a migration.

// Session is what is remembered of a session. Its environment never is.
type Session struct {
	ID      string      `json:"id"`
	Name    string      `json:"name"`
	Dir     string      `json:"dir"`
	Created time.Time   `json:"created"`
	Runtime api.Runtime `json:"runtime"`
	Host    string      `json:"host,omitempty"`
	// Origin is where the session began. It is empty until Claude has moved to another Dir.
	Origin string `json:"origin,omitempty"`
	// Worktree is set if Kaiwu made one for this session.
	Worktree *api.Worktree `json:"worktree,omitempty"`
	// HostChoice is the host that was asked for by name, if one was.
	HostChoice string `json:"host_choice,omitempty"`
	// ClaudeArgs are the user's own arguments that a resume gives again.
	ClaudeArgs []string `json:"claude_args,omitempty"`
	// Profile is the name of the backend profile, if there is one.
	Profile string `json:"profile,omitempty"`
	// Backend is the fingerprint of the endpoint and account.
	Backend   string `json:"backend"`
	ClaudeDir string `json:"claude_dir"`

	// Handle is the runtime's way back to a running Claude. It is empty when none runs.
	Handle     json.RawMessage `json:"handle,omitempty"`
	Failed     bool            `json:"failed,omitempty"`
	Problem    *api.Problem    `json:"problem,omitempty"`
	LastScreen string          `json:"last_screen,omitempty"`
	// Dormant means that Claude ended with the engine, and not because anybody stopped it.
	Dormant bool `json:"dormant,omitempty"`

	Conversation string `json:"conversation,omitempty"`
	Transcript   string `json:"transcript,omitempty"`
	// Said means that the conversation holds something that would be missed if its transcript were gone.
	Said bool `json:"said,omitempty"`
	// Usage is as of the last exit.
	Usage api.Usage `json:"usage,omitzero"`

	// Verified is what Claude last reported, and Chosen what the user asked for at some time.
	Verified api.Controls `json:"verified,omitzero"`
	Chosen   api.Controls `json:"chosen,omitzero"`
	// OwnMode is the session's while Claude is in LentMode for a message.
	OwnMode  api.Mode `json:"own_mode,omitempty"`
	LentMode api.Mode `json:"lent_mode,omitempty"`
	// Upcoming waits for a safe moment, and RestartFor for the next start.
	Upcoming   api.Controls `json:"upcoming,omitzero"`
	RestartFor api.Controls `json:"restart_for,omitzero"`

	// Started is when Claude last was, and Agents are its teammates and subagents as they will be once it has gone.
	Started time.Time   `json:"started,omitzero"`
	Agents  []api.Agent `json:"agents,omitempty"`

	// These are set for a run. Finished means that it ended because its work was done.
	Parent     string    `json:"parent,omitempty"`
	Task       string    `json:"task,omitempty"`
	Run        *api.Run  `json:"run,omitempty"`
	Finished   bool      `json:"finished,omitempty"`
	LastActive time.Time `json:"last_active,omitzero"`

	SavedDraft string `json:"saved_draft,omitempty"`
	// CutOff has the ids of the latest replies during which Claude ended. Their records look like those of a finished turn.
	CutOff []string `json:"cut_off,omitempty"`
	// Notices are Kaiwu's own rows in the present conversation.
	Notices []api.Entry `json:"notices,omitempty"`
}

// Card is the row of a message that went to a teammate or a run, or of one for the lead that had extras.
type Card struct {
	Conversation string    `json:"conversation"`
	Entry        api.Entry `json:"entry"`
}
