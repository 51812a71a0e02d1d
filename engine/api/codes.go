package api

// Errors of the engine and its storage.
const (
	Unexpected        Code = "error.unexpected"
	EngineNotRunning  Code = "error.engine_not_running"
	EngineStartFailed Code = "error.engine_start_failed"
	EngineGone        Code = "error.engine_gone"
	UnknownMethod     Code = "error.unknown_method"
	DiskFull          Code = "error.disk_full"
	StorageFailed     Code = "error.storage_failed"
	DatabaseDamaged   Code = "error.database_damaged"
	DatabaseSetAside  Code = "error.database_set_aside"
	DatabaseTooNew    Code = "error.database_too_new"
	InsideSession     Code = "error.inside_session"
)

// Errors of starting and finding sessions.
const (
	UnknownSession      Code = "error.unknown_session"
	AmbiguousSession    Code = "error.ambiguous_session"
	NameTaken           Code = "error.name_taken"
	BadName             Code = "error.bad_name"
	FolderMissing       Code = "error.folder_missing"
	ClaudeMissing       Code = "error.claude_missing"
	ClaudePathBad       Code = "error.claude_path_bad"
	ClaudeExited        Code = "error.claude_exited"
	ClaudeLost          Code = "error.claude_lost"
	NotLoggedIn         Code = "error.not_logged_in"
	HooksSilent         Code = "error.hooks_silent"
	TrustRejected       Code = "error.trust_rejected"
	UnknownRuntime      Code = "error.unknown_runtime"
	TerminalDisabled    Code = "error.terminal_disabled"
	UnknownHost         Code = "error.unknown_host"
	TmuxMissing         Code = "error.tmux_missing"
	ClaudeNotStarted    Code = "error.claude_not_started"
	WatchFailed         Code = "error.watch_failed"
	UnknownConversation Code = "error.unknown_conversation"
	OtherClaudeDir      Code = "error.other_claude_dir"
	HostFailed          Code = "error.host_failed"
	NotRunning          Code = "error.not_running"
	AlreadyRunning      Code = "error.already_running"
	ConversationOpen    Code = "error.conversation_open"
	OtherBackend        Code = "error.other_backend"
	NoTerminal          Code = "error.no_terminal"
)

// Errors of messages, drafts, requests and controls.
const (
	MessageEmpty     Code = "error.message_empty"
	MessageNotUTF8   Code = "error.message_not_utf8"
	MessageTooLarge  Code = "error.message_too_large"
	UnknownMessage   Code = "error.unknown_message"
	MessageInFlight  Code = "error.message_in_flight"
	EditIsControl    Code = "error.edit_is_control"
	UnknownRecipient Code = "error.unknown_recipient"
	UnknownDelivery  Code = "error.unknown_delivery"
	UnknownCommand   Code = "error.unknown_command"
	PromptBlocked    Code = "error.prompt_blocked"
	PromptMixed      Code = "error.prompt_mixed"
	NotTaken         Code = "error.not_taken"
	NoReceipt        Code = "error.no_receipt"
	NoDraft          Code = "error.no_draft"
	DraftChanged     Code = "error.draft_changed"
	NoSavedDraft     Code = "error.no_saved_draft"
	BoxNotFree       Code = "error.box_not_free"
	NoResponse       Code = "error.no_response"
	RequestClosed    Code = "error.request_closed"
	UnknownOption    Code = "error.unknown_option"
	AnswerIncomplete Code = "error.answer_incomplete"
	AnswerInTerminal Code = "error.answer_in_terminal"
	UnknownModel     Code = "error.unknown_model"
	UnknownEffort    Code = "error.unknown_effort"
	UnknownMode      Code = "error.unknown_mode"
	ModeUnreachable  Code = "error.mode_unreachable"
	ControlBlocked   Code = "error.control_blocked"
	RestartRequired  Code = "error.restart_required"
)

// Errors of the runtimes that have no terminal, and of their options.
const (
	LoggedOut         Code = "error.logged_out"
	ClaudeSilent      Code = "error.claude_silent"
	NoHandshake       Code = "error.no_handshake"
	ControlRefused    Code = "error.control_refused"
	OptionsMalformed  Code = "error.options_malformed"
	OptionNotAllowed  Code = "error.option_not_allowed"
	OptionRepeated    Code = "error.option_repeated"
	OptionBadValue    Code = "error.option_bad_value"
	NoCheckpoints     Code = "error.no_checkpoints"
	UnknownCheckpoint Code = "error.unknown_checkpoint"
	NothingSaid       Code = "error.nothing_said"
	RewindWhileBusy   Code = "error.rewind_while_busy"
	RewindFailed      Code = "error.rewind_failed"
)

// Notices in a conversation.
const (
	NoticeInterrupted Code = "notice.interrupted"
	NoticeCompacted   Code = "notice.compacted"
	NoticeAPIError    Code = "notice.api_error"
	NoticePulledBack  Code = "notice.pulled_back"
	NoticeSentAnyway  Code = "notice.sent_anyway"

	NoticeCutOff           Code = "notice.cut_off"
	NoticeFallback         Code = "notice.fallback"
	NoticeGarbled          Code = "notice.garbled"
	NoticeHooksOff         Code = "notice.hooks_off"
	NoticeLimitReached     Code = "notice.limit_reached"
	NoticeOptionNotApplied Code = "notice.option_not_applied"
	NoticeThinkingIgnored  Code = "notice.thinking_ignored"
	NoticeRewound          Code = "notice.rewound"
	NoticeNothingToRewind  Code = "notice.nothing_to_rewind"
)
