package app

import (
	"slices"

	"kaiwu/engine/api"
)

// ListChanges names a session's changed files.
func (a *App) ListChanges(session api.Ref, then func(api.Changes, error)) {
	fetch(a, api.ListChanges, session, then)
}

// ReadDiff reads one file's diff.
func (a *App) ReadDiff(request api.DiffRequest, then func(api.Diff, error)) {
	fetch(a, api.ReadDiff, request, then)
}

// ListComments reads a session's draft comments.
func (a *App) ListComments(session api.Ref, then func([]api.Comment, error)) {
	fetch(a, api.ListComments, session, then)
}

// AddComment drafts a comment.
func (a *App) AddComment(comment api.NewComment, done func(error)) {
	call(a, api.AddComment, comment, done)
}

// EditComment replaces a draft's text.
func (a *App) EditComment(edit api.CommentEdit, done func(error)) {
	call(a, api.EditComment, edit, done)
}

// RemoveComment discards a draft.
func (a *App) RemoveComment(comment api.CommentRef, done func(error)) {
	call(a, api.RemoveComment, comment, done)
}

func (w *window) showChanges(open bool) {
	if w.app.memory.setChangesOpen(open); !open {
		w.review.Diff.Close()
	}
	w.update()
	w.review.Reread()
	w.dock.Unsettle()
}

func (w *window) reviewChanged() {
	if w.app.wanted && w.app.window == w { // an answer can outlast the window
		w.update()
		w.dock.Unsettle()
	}
}

// endsTool reports whether files may have changed with this step of a conversation.
func endsTool(change api.LogChange) bool {
	return slices.ContainsFunc(change.Entries, func(entry api.Entry) bool { return entry.Tool.Done })
}
