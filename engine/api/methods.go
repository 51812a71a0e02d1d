package api

// The engine's methods. Session fields take an id, a unique prefix of one, or a name.
var (
	EngineStatus = Method[None, Engine]("engine.status")
	// EngineStop leaves terminal sessions running.
	EngineStop = Method[None, None]("engine.stop")
	Doctor     = Method[Caller, []Check]("doctor")
	// FindClaude returns the path of the Claude Code that a session would run.
	FindClaude = Method[Caller, string]("claude.find")

	// ListSettings returns every key, set or not.
	ListSettings = Method[None, []Setting]("settings.list")
	// SetSetting unsets the key when Value is empty.
	SetSetting = Method[Setting, None]("settings.set")

	// New returns once Claude's process runs; the session may still be Starting.
	New  = Method[NewSession, Session]("session.new")
	List = Method[None, []Session]("session.list")
	Show = Method[Ref, Session]("session.show")
	Stop = Method[Ref, None]("session.stop")
	// Resume starts a stopped or failed session again, with its conversation.
	Resume = Method[ResumeSession, Session]("session.resume")
	// Restart is Stop and Resume; it applies Session.RestartFor.
	Restart = Method[ResumeSession, Session]("session.restart")
	Rename  = Method[RenameSession, None]("session.rename")
	// Remove stops the session and forgets it, with its worktree. Claude's transcript stays.
	// If work would be lost it changes nothing, and fails with a problem that AsksAboutWorktree.
	Remove = Method[Ref, None]("session.remove")

	// Send returns once the message is on disk.
	Send      = Method[Message, None]("message.send")
	EditQueue = Method[QueueEdit, None]("message.edit")
	Reply     = Method[AnswerRequest, None]("request.answer")
	Interrupt = Method[Ref, None]("session.interrupt")
	// Set fails with RestartRequired when the change is kept for the next start. While Claude is
	// busy, model and effort are accepted at once and change when the turn ends.
	Set = Method[SetControls, None]("session.set")

	// Rewind says which files would be put back as they were before a message, or does it.
	Rewind = Method[RewindFiles, Checkpoint]("session.rewind")

	// Attach returns the command that joins the session's terminal.
	Attach = Method[Ref, AttachCommand]("terminal.attach")
	Screen = Method[Ref, string]("terminal.screen")
	// ReadDraft fails with NoDraft when the box is empty.
	ReadDraft = Method[Ref, Draft]("terminal.draft")
	// ClearDraft clears the box only if it still holds the draft that was shown.
	ClearDraft = Method[ShownDraft, None]("terminal.clear")
	// RestoreDraft puts Session.SavedDraft back into an empty box.
	RestoreDraft = Method[Ref, None]("terminal.restore")

	Hook = Method[HookCall, HookReply]("hook")
)

// The engine's streams. Each begins with the present state.
var (
	// Watch follows one session, or all of them when Ref is empty.
	Watch    = Stream[Ref, Change]("watch")
	WatchLog = Stream[Ref, LogChange]("watch.log")
)

// None is the argument or result of a method that has none.
type None struct{}

// Ref names a session.
type Ref struct {
	Session string `json:"session"`
}

// Target returns the session that a call is about.
func (r Ref) Target() string { return r.Session }

// Engine describes the running engine.
type Engine struct {
	PID     int    `json:"pid"`
	Version string `json:"version"`
	// Goroutines is there to show leaks.
	Goroutines int `json:"goroutines"`
}

// Caller is the environment that Claude is to get. It is never stored.
type Caller struct {
	Env []string `json:"env"`
}

// Check is one finding of Doctor.
type Check struct {
	OK      bool    `json:"ok"`
	Finding Problem `json:"finding"`
}

// Setting is one key of the settings file.
type Setting struct {
	Key   string `json:"key"`
	Value string `json:"value"`
	// Choices lists the allowed values, default first; it is empty for free text.
	Choices []string `json:"choices,omitempty"`
}

// NewSession describes a session to start. Empty fields take the settings' defaults.
type NewSession struct {
	Caller
	Dir      string   `json:"dir"` // absolute
	Name     string   `json:"name"`
	Runtime  Runtime  `json:"runtime"`
	Host     string   `json:"host"`
	Controls Controls `json:"controls"`
	// Profile is the name of a backend profile, or OwnLogin.
	Profile string `json:"profile"`
	// Worktree makes the session work in a new git worktree of Dir's repository, on a branch of its own.
	Worktree bool `json:"worktree"`
	// Conversation is the id of a Claude conversation to resume. With it, an empty Dir means the conversation's own.
	Conversation string `json:"conversation"`
	Prompt       string `json:"prompt"`
	// ClaudeArgs go to Claude as they are.
	ClaudeArgs []string `json:"claude_args"`
	// Cols and Rows are the size of a terminal that is about to attach.
	Cols int `json:"cols"`
	Rows int `json:"rows"`
}

// ResumeSession starts a session's Claude again.
type ResumeSession struct {
	Ref
	Caller
	Runtime Runtime `json:"runtime"`
	// Profile, if set, replaces the session's own.
	Profile string `json:"profile"`
	// AnyBackend goes ahead where the resume would fail with OtherBackend.
	AnyBackend bool `json:"any_backend"`
	// NewConversation leaves the session's conversation for an empty one. Nothing else gets past TranscriptGone.
	NewConversation bool `json:"new_conversation"`
}

// RenameSession gives a session another name.
type RenameSession struct {
	Ref
	Name string `json:"name"`
}

// Message is a message to send. Delivery and Mode may be empty.
type Message struct {
	Ref
	ID       string   `json:"id"` // from NewMessageID
	To       string   `json:"to"` // Lead if empty
	Text     string   `json:"text"`
	Delivery Delivery `json:"delivery"`
	Mode     Mode     `json:"mode"`
	// Files are the absolute paths of what to attach. They are copied before Send returns.
	Files    []string      `json:"files,omitempty"`
	Comments CommentChoice `json:"comments,omitempty"`
	// Extras is what the engine makes of those two.
	Extras *Extras `json:"-"`
	// Caller, if there is one, gives the environment in which a Dormant session resumes.
	Caller *Caller `json:"caller,omitempty"`
}

// QueueEdit changes one pending message that is held, unconfirmed or failed.
type QueueEdit struct {
	Ref
	Message  string      `json:"message"` // its id, or a unique prefix
	Action   QueueAction `json:"action"`
	Text     string      `json:"text"`     // for EditText
	Position int         `json:"position"` // for Move; 1 is first
}

// QueueAction is what a QueueEdit does.
type QueueAction string

// The changes to a pending message.
const (
	EditText QueueAction = "edit"
	Move     QueueAction = "move"
	Discard  QueueAction = "rm"
	// SendNow steers a held message into the present conversation.
	SendNow QueueAction = "now"
	// Retry sends an unconfirmed or failed message again.
	Retry QueueAction = "retry"
	// SendAsText retries a message that failed with UnknownCommand, as ordinary text.
	SendAsText QueueAction = "text"
)

// AnswerRequest answers one of a session's requests.
type AnswerRequest struct {
	Ref
	Answer
}

// SetControls changes the controls that are not empty.
type SetControls struct {
	Ref
	Controls
}

// RewindFiles names a checkpoint.
type RewindFiles struct {
	Ref
	// Message is the id that the message was sent with, or that of its Entry or a unique prefix of that. Empty means the latest.
	Message string `json:"message"`
	// Apply changes the files. Without it this is a preview.
	Apply bool `json:"apply"`
}

// Checkpoint is what differs from the moment before a message, as far as Claude's editing tools made it so.
type Checkpoint struct {
	Entry Entry    `json:"entry"`
	Files []string `json:"files"`
	// Insertions and Deletions count the lines that a rewind adds and removes.
	Insertions int `json:"insertions"`
	Deletions  int `json:"deletions"`
}

// AttachCommand is run in the user's terminal.
type AttachCommand struct {
	Argv []string `json:"argv"`
	// Env is added to the user's environment, and the variables in Unset are left out of it.
	Env   []string `json:"env"`
	Unset []string `json:"unset"`
}

// ShownDraft is the draft that the user agreed to clear.
type ShownDraft struct {
	Ref
	Draft Draft `json:"draft"`
}

// HookCall carries one of Claude's hook events to the engine.
type HookCall struct {
	Ref
	Payload []byte `json:"payload"`
}

// HookReply is what the hook prints for Claude.
type HookReply struct {
	Output []byte `json:"output"`
}

// Change is a step of Watch. The first one lists every watched session, oldest first.
type Change struct {
	Seq      uint64    `json:"seq"`
	Sessions []Session `json:"sessions"`
	Removed  []string  `json:"removed"`
}
