package app

import (
	"slices"

	"kaiwu/engine/api"
)

// workspace serves the review of a session's changes.
type workspace struct {
	engine *connection
	passedOn
}

// Report shows an error in the window, unless it is nil.
func (s workspace) Report(err error) { s.engine.Report(err) }

// ListChanges names a session's changed files.
func (s workspace) ListChanges(session api.Ref, then func(api.Changes, error)) {
	fetch(s.engine, api.ListChanges, session, then)
}

// ReadDiff reads one file's diff.
func (s workspace) ReadDiff(request api.DiffRequest, then func(api.Diff, error)) {
	fetch(s.engine, api.ReadDiff, request, then)
}

// ListComments reads a session's draft comments.
func (s workspace) ListComments(session api.Ref, then func([]api.Comment, error)) {
	fetch(s.engine, api.ListComments, session, then)
}

// AddComment drafts a comment.
func (s workspace) AddComment(comment api.NewComment, done func(error)) {
	call(s.engine, api.AddComment, comment, done)
}

// EditComment replaces a draft's text.
func (s workspace) EditComment(edit api.CommentEdit, done func(error)) {
	call(s.engine, api.EditComment, edit, done)
}

// RemoveComment discards a draft.
func (s workspace) RemoveComment(comment api.CommentRef, done func(error)) {
	call(s.engine, api.RemoveComment, comment, done)
}

// endsTool reports whether files may have changed with this step of a conversation.
func endsTool(change api.LogChange) bool {
	return slices.ContainsFunc(change.Entries, func(entry api.Entry) bool { return entry.Tool.Done })
}
