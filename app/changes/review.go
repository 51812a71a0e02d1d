// Package changes shows what differs from a session's last commit, and takes review comments on it.
package changes

import (
	"slices"

	"fyne.io/fyne/v2"

	"kaiwu/app/markdown"
	"kaiwu/app/text"
	"kaiwu/app/ui"
	"kaiwu/engine/api"
)

// Actions are what a review can ask for. No method blocks; their functions are called on the UI thread.
type Actions interface {
	ListChanges(session api.Ref, then func(api.Changes, error))
	ReadDiff(request api.DiffRequest, then func(api.Diff, error))
	ListComments(session api.Ref, then func([]api.Comment, error))
	AddComment(comment api.NewComment, done func(error))
	EditComment(edit api.CommentEdit, done func(error))
	RemoveComment(comment api.CommentRef, done func(error))
	// PassedOn reports whether a finding has been dismissed, or has become a comment, which may have been sent since.
	PassedOn(run api.AgentRef, words string) bool
	SetPassedOn(run api.AgentRef, words string, passed bool)
	// Report shows an error, unless it is nil.
	Report(err error)
}

// Review is one session's changes and draft comments, with the two views of them.
type Review struct {
	Panel *Panel
	Diff  *Diff
	// OnChanged is told that the drafts have changed, or that the diff has opened or closed. It lays the window out again.
	OnChanged func()

	screen  *ui.Screen
	actions Actions
	session api.Session
	changes api.Changes
	problem error // why there are no changes to show
	listed  bool
	drafts  []api.Comment
	// One reading runs at a time. stale says that another was asked for meanwhile.
	reading, stale bool
}

// New returns a review of nothing, with both views hidden.
func New(screen *ui.Screen, actions Actions) *Review {
	r := &Review{screen: screen, actions: actions}
	r.Panel, r.Diff = newPanel(r), newDiff(r)
	r.Panel.Hide()
	r.Diff.Hide()
	return r
}

func (r *Review) ref() api.Ref { return api.Ref{Session: r.session.ID} }

// Drafts counts the draft comments.
func (r *Review) Drafts() int { return len(r.drafts) }

// ShowSession takes a new state of the session, or another session.
func (r *Review) ShowSession(session api.Session) {
	before, found := r.session, r.findings()
	if r.session = session; session.ID != before.ID {
		r.changes, r.problem, r.listed, r.drafts = api.Changes{}, nil, false, nil
		r.Diff.forget()
	}
	if session.ID != before.ID || !slices.Equal(found, r.findings()) {
		r.Panel.list()
	}
	if session.ID != before.ID || session.State != before.State || !slices.EqualFunc(session.Agents, before.Agents, sameStep) {
		r.Reread()
	}
}

// sameStep reports that an agent has done nothing since, so it has changed no file.
func sameStep(a, b api.Agent) bool { return a.State == b.State && a.LastActive.Equal(b.LastActive) }

// Reread asks for the drafts again, and for as much of the changes as is on show.
func (r *Review) Reread() {
	if r.stale = r.reading; r.reading || r.session.ID == "" {
		return
	}
	r.reading = true
	ref := r.ref()
	finish := func() {
		if r.reading = false; r.stale {
			r.Reread()
		}
	}
	r.actions.ListComments(ref, func(drafts []api.Comment, err error) {
		if err == nil && ref == r.ref() && !slices.Equal(drafts, r.drafts) {
			r.drafts = drafts
			r.Panel.list()
			r.Diff.redraw(0)
			r.OnChanged()
		}
		if !r.Panel.Visible() && !r.Diff.Visible() {
			finish()
			return
		}
		r.readChanges(r.Diff.reread, finish)
	})
}

// readChanges calls then unless the session is another by that time, and finally in any case.
func (r *Review) readChanges(then, finally func()) {
	ref := r.ref()
	r.actions.ListChanges(ref, func(changes api.Changes, err error) {
		defer finally()
		if ref != r.ref() {
			return
		}
		r.changes, r.problem, r.listed = changes, err, true
		r.Panel.list()
		then()
	})
}

// Jump opens the diff at a comment's line.
func (r *Review) Jump(comment api.Comment) {
	r.readChanges(func() {
		var files []api.ChangedFile
		for _, file := range slices.Backward(r.changes.Files) { // the file on disk comes before the staged one
			if file.Path == comment.Path || file.OldPath == comment.Path {
				files = append(files, file.ChangedFile)
			}
		}
		if files == nil {
			files = []api.ChangedFile{{Path: comment.Path}}
		}
		r.Diff.open(files, &comment)
	}, func() {})
}

func (r *Review) askNew(file api.ChangedFile, line api.DiffLine) {
	comment := api.NewComment{Ref: r.ref(), ChangedFile: file, Line: line.New}
	if line.Kind == api.RemovedLine {
		comment.Removed, comment.Line = true, line.Old
	}
	r.ask(api.Comment{Path: file.Path, Line: comment.Line, Snippet: line.Text}, "add_comment", func(words string, done func(error)) {
		comment.Text = words
		r.actions.AddComment(comment, done)
	})
}

func (r *Review) askEdit(draft api.Comment) {
	ref := api.CommentRef{Ref: r.ref(), Comment: draft.ID}
	r.ask(draft, "save", func(words string, done func(error)) {
		r.actions.EditComment(api.CommentEdit{CommentRef: ref, Text: words}, done)
	})
}

func (r *Review) ask(about api.Comment, confirm string, save func(words string, done func(error))) {
	const tallestSnippet = 140
	field := ui.NewGrowingEntry(r.screen, r.screen.Say("comment_hint"), 3, 10)
	snippet := ui.Excerpt(tallestSnippet, func(sheet *text.Sheet, width float32) float32 {
		return markdown.CodeBlock{Code: about.Snippet}.Set(sheet, 0, 0, width)
	})
	r.screen.Ask(ui.Question{
		Title: r.screen.SayWith("comment_on", api.Args{Path: about.Place()}), Content: []fyne.CanvasObject{snippet, field},
		Field: field, Confirm: r.screen.Say(confirm),
		Do: func(done func(error)) {
			save(field.Value(), func(err error) {
				done(err)
				r.Reread()
			})
		},
	})
	field.SetValue(about.Text)
}

func (r *Review) discard(draft api.Comment) {
	r.actions.RemoveComment(api.CommentRef{Ref: r.ref(), Comment: draft.ID}, func(err error) {
		r.actions.Report(err)
		r.Reread()
	})
}
