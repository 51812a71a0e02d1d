package api

import "time"

// The methods on every Claude Code conversation of this machine, also those that Kaiwu never started. They cover
// the caller's Claude folder and those of the stored sessions. To resume one, pass its id to New and leave Dir empty.
var (
	// ListHistory does not wait for the index, but sets it going.
	ListHistory = Method[HistoryScope, History]("history.list")
	// SearchHistory answers at once from what is indexed, and again as the index grows, until Progress is Complete.
	// Hang up when the user types on. With no text it reports only the progress.
	SearchHistory = Stream[Search, SearchResults]("history.search")
	// ReadHistory reads from the end of the transcript, and no further back than the page needs.
	ReadHistory = Method[PageRequest, Page]("history.read")
	// WatchHistory is WatchLog for a conversation that has no session.
	WatchHistory = Stream[ConversationRef, LogChange]("history.watch")
	// Export gives Markdown in pieces, in the language that is set.
	Export = Stream[ExportRequest, ExportPiece]("history.export")
)

// Errors of history and search.
const (
	UnknownHistory         Code = "error.unknown_history"
	AmbiguousConversation  Code = "error.ambiguous_conversation"
	TranscriptUnreadable   Code = "error.transcript_unreadable"
	EntryGone              Code = "error.entry_gone"
	IndexFailed            Code = "error.index_failed"
	ConversationFolderGone Code = "error.conversation_folder_gone"
	ConversationElsewhere  Code = "error.conversation_elsewhere"
)

// HistoryScope says which conversations are meant.
type HistoryScope struct {
	Caller
	// Dir, if set, keeps to those that began in this folder or below it.
	Dir string `json:"dir"`
}

// Conversation is one of Claude's transcripts.
type Conversation struct {
	ID string `json:"claude_session"`
	// Dir is where it began.
	Dir        string `json:"dir"`
	DirMissing bool   `json:"dir_missing"`
	// Title is the user's name for it, or else Claude's, or else its first prompt.
	Title   string    `json:"title"`
	Updated time.Time `json:"updated"`
	Bytes   int64     `json:"bytes"`
	// OpenIn is the process id of a Claude that has it open, or 0. It cannot be resumed meanwhile.
	OpenIn int `json:"open_in"`
	// Session is the id of Kaiwu's session that is on this conversation, if there is one.
	Session string `json:"session"`
}

// History lists conversations, newest first.
type History struct {
	Conversations []Conversation `json:"conversations"`
	// Skipped names what could not be read.
	Skipped []Problem `json:"skipped,omitempty"`
}

// Search finds the messages that hold every word of Text, in any letter case and also inside longer words.
// No character has a special meaning.
type Search struct {
	HistoryScope
	Text string `json:"text"`
	// Conversation, if set, is the id of the only one to search.
	Conversation string `json:"conversation"`
	// Limit bounds the conversations, and MatchLimit the matches in each. 0 means all.
	Limit      int `json:"limit"`
	MatchLimit int `json:"match_limit"`
	// Wait leaves the hits out of every answer but the complete one.
	Wait bool `json:"wait"`
}

// SearchResults replace those before them.
type SearchResults struct {
	Hits []Hit `json:"hits"` // newest conversation first
	// More means that Limit left some out.
	More     bool          `json:"more"`
	Progress IndexProgress `json:"progress"`
	Skipped  []Problem     `json:"skipped,omitempty"`
}

// IndexProgress counts conversations.
type IndexProgress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

// Complete reports whether the index has all that was written before the search began.
func (p IndexProgress) Complete() bool { return p.Done == p.Total }

// Hit is a conversation that a search found. It has no Matches if only its title matched.
type Hit struct {
	Conversation
	Matches []Match `json:"matches"` // newest first
}

// Match is a message that a search found.
type Match struct {
	// Entry is the message's id, for PageRequest.At.
	Entry string    `json:"entry"`
	Kind  EntryKind `json:"kind"`
	Time  time.Time `json:"time"`
	// Snippet is one line of the message, and Marks are the searched words in it, in order.
	Snippet string `json:"snippet"`
	Marks   []Span `json:"marks"`
}

// Span is a range of bytes in a text.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// ConversationRef names a conversation.
type ConversationRef struct {
	Caller
	// Conversation is its id, at least 8 characters of that, or whatever names a session that is on it.
	Conversation string `json:"conversation"`
}

// PageRequest asks for the Before entries that precede a place in a conversation, and the After entries from it on.
// So {Before: 100} is the end, {At: first, Before: 100} the page above, and {At: match, Before: 20, After: 80} a jump.
type PageRequest struct {
	ConversationRef
	// At is an entry's id, or empty for the end. One that a rewind took away fails with EntryGone.
	At     string `json:"at"`
	Before int    `json:"before"`
	After  int    `json:"after"`
}

// Page is a run of entries, oldest first.
type Page struct {
	Conversation Conversation `json:"conversation"`
	Entries      []Entry      `json:"entries"`
	// Earlier and Later say that there are more on that side.
	Earlier bool `json:"earlier"`
	Later   bool `json:"later"`
}

// ExportRequest asks for a conversation as Markdown.
type ExportRequest struct {
	ConversationRef
	// Full adds Claude's thinking, and the input and result of each tool call.
	Full bool `json:"full"`
}

// ExportPiece follows the pieces before it.
type ExportPiece struct {
	Markdown string `json:"markdown"`
	Last     bool   `json:"last"`
}
