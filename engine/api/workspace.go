package api

import "time"

// The methods on a session's folder. Paths have forward slashes and count from the root of the repository.
// None of them runs a program that the repository configures.
var (
	// ListChanges names the changed files. Their lines come from ReadDiff, one file at a time.
	ListChanges = Method[Ref, Changes]("workspace.changes")
	ReadDiff    = Method[DiffRequest, Diff]("workspace.diff")
	// Branch returns the current branch, the short commit id if there is none, or "" outside a repository.
	Branch = Method[Ref, string]("workspace.branch")
	// CompleteFile returns paths from the session's folder, best first. Those of folders end in a slash.
	CompleteFile = Method[FileQuery, []string]("workspace.complete")

	AddComment = Method[NewComment, Comment]("comment.add")
	// ListComments returns the drafts, oldest first, each where its lines are now.
	ListComments  = Method[Ref, []Comment]("comment.list")
	EditComment   = Method[CommentEdit, None]("comment.edit")
	RemoveComment = Method[CommentRef, None]("comment.remove")

	// RemoveDeciding is Remove with the user's answer, after that failed with a problem that AsksAboutWorktree.
	RemoveDeciding = Method[WorktreeDecision, None]("session.remove_deciding")
)

// Errors of git, comments and worktrees.
const (
	GitMissing        Code = "error.git_missing"
	GitFailed         Code = "error.git_failed"
	NotRepository     Code = "error.not_repository"
	OutsideRepository Code = "error.outside_repository"
	UnknownArea       Code = "error.unknown_area"
	FileUnreadable    Code = "error.file_unreadable"
	FileTooLarge      Code = "error.file_too_large"
	FileNotText       Code = "error.file_not_text"
	NoSuchLine        Code = "error.no_such_line"
	UnknownComment    Code = "error.unknown_comment"
	NoCommit          Code = "error.no_commit"
	WorktreeUnmerged  Code = "error.worktree_unmerged"
	WorktreeUnsaved   Code = "error.worktree_unsaved"
	WorktreeIgnored   Code = "error.worktree_ignored"
	WorktreeUnchecked Code = "error.worktree_unchecked"
	WorktreeUntrusted Code = "error.worktree_untrusted"
	WorktreeInUse     Code = "error.worktree_in_use"
)

// AsksAboutWorktree reports whether Remove failed because the worktree may hold work that exists nowhere else.
func AsksAboutWorktree(err error) bool {
	return WorktreeUnsaved.Is(err) || WorktreeUnmerged.Is(err) || WorktreeIgnored.Is(err) || WorktreeUnchecked.Is(err)
}

// Area is how far a change has come on its way to a commit.
type Area string

// The areas. A file can be both Staged and Unstaged.
const (
	Conflicted Area = "conflicted"
	Staged     Area = "staged"
	Unstaged   Area = "unstaged"
	Untracked  Area = "untracked"
)

// Areas is the order of Changes.Files.
var Areas = []Area{Conflicted, Staged, Unstaged, Untracked}

// FileStatus is what happened to a file.
type FileStatus string

// The statuses of a file.
const (
	FileAdded    FileStatus = "added"
	FileModified FileStatus = "modified"
	FileDeleted  FileStatus = "deleted"
	FileRenamed  FileStatus = "renamed"
)

// Changes is what differs from the last commit.
type Changes struct {
	Root   string       `json:"root"`
	Branch string       `json:"branch"`
	Files  []FileChange `json:"files"`
	// Omitted counts the untracked files that were too many to list.
	Omitted int `json:"omitted"`
}

// ChangedFile names one diff.
type ChangedFile struct {
	Area Area   `json:"area"` // Unstaged if empty
	Path string `json:"path"`
	// OldPath is set for a renamed file.
	OldPath string `json:"old_path,omitempty"`
}

// FileChange sums up one diff.
type FileChange struct {
	ChangedFile
	Status  FileStatus `json:"status"`
	Added   int        `json:"added"`
	Removed int        `json:"removed"`
	Binary  bool       `json:"binary"`
	// Uncounted marks a file whose lines were not counted: it is in conflict, huge, unreadable or a repository.
	Uncounted bool `json:"uncounted"`
}

// DiffRequest asks for Count lines of a diff, or all for 0, after skipping From.
type DiffRequest struct {
	Ref
	ChangedFile
	From  int `json:"from"`
	Count int `json:"count"`
}

// Diff is some or all lines of one file's diff.
type Diff struct {
	Binary bool       `json:"binary"`
	Lines  []DiffLine `json:"lines"`
	Total  int        `json:"total"`
	// Revision is the same for all pages of a diff, unless the file changed between them.
	Revision string `json:"revision"`
}

// LineKind is the role of a line in a diff.
type LineKind string

// The kinds of line.
const (
	HunkLine    LineKind = "hunk" // "@@ -1,3 +1,4 @@ ..."
	ContextLine LineKind = "context"
	AddedLine   LineKind = "added"
	RemovedLine LineKind = "removed"
)

// DiffLine is one line of a diff.
type DiffLine struct {
	Kind LineKind `json:"kind"`
	// Old and New are its numbers before and after the change, or 0 on a side that lacks it.
	Old int `json:"old,omitempty"`
	New int `json:"new,omitempty"`
	// Text has no line ending. A very long one is cut, and ends in "…".
	Text string `json:"text"`
	// NoNewline marks a last line that no line break follows.
	NoNewline bool `json:"no_newline,omitempty"`
	// Comments are the ids of the drafts that begin here.
	Comments []string `json:"comments,omitempty"`
}

// FileQuery is what the user has typed after an @.
type FileQuery struct {
	Ref
	Text  string `json:"text"`
	Limit int    `json:"limit"` // 20 if 0
}

// NewComment drafts a comment on any lines of a file, numbered as in its diff.
type NewComment struct {
	Ref
	ChangedFile
	// Removed means that the numbers are DiffLine.Old.
	Removed bool   `json:"removed"`
	Line    int    `json:"line"`
	EndLine int    `json:"end_line"` // Line if 0
	Text    string `json:"text"`
}

// Comment is a review comment.
type Comment struct {
	ID   string `json:"id"`
	Path string `json:"path"`
	// Line and EndLine count in the file as it is now; if Removed or Outdated, in the file as it was.
	Line    int  `json:"line"`
	EndLine int  `json:"end_line"`
	Removed bool `json:"removed"`
	// Outdated means that the lines have since been changed or deleted.
	Outdated bool      `json:"outdated"`
	Snippet  string    `json:"snippet"`
	Text     string    `json:"text"`
	Created  time.Time `json:"created"`
}

// CommentRef names a draft by its id.
type CommentRef struct {
	Ref
	Comment string `json:"comment"`
}

// CommentEdit replaces the text of a draft.
type CommentEdit struct {
	CommentRef
	Text string `json:"text"`
}

// Worktree is a checkout and a branch that Kaiwu made for one session.
type Worktree struct {
	Path   string `json:"path"`
	Branch string `json:"branch"`
	// Repository is git's folder that it shares with the main checkout.
	Repository string `json:"repository"`
}

// WorktreeDecision removes a session. Its worktree and branch stay, unless Discard deletes them with all they hold.
type WorktreeDecision struct {
	Ref
	Discard bool `json:"discard"`
}
