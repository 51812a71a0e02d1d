package app

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"kaiwu/app/ui"
	"kaiwu/engine/api"
)

const (
	exportExists api.Code = "desktop.error.export_exists"
	exportFailed api.Code = "desktop.error.export_failed"
)

// archive serves the History view.
type archive struct {
	engine    *connection
	lifecycle *Lifecycle
}

// Report shows an error in the window, unless it is nil.
func (a archive) Report(err error) { a.engine.Report(err) }

// ListHistory lists every conversation.
func (a archive) ListHistory(then func(api.History, error)) {
	var all api.History
	a.engine.background(func() (err error) {
		all, err = api.ListHistory.Call(a.engine.ctx, a.engine.client, api.HistoryScope{Caller: a.engine.caller()})
		return err
	}, func(err error) { then(all, err) })
}

// SearchHistory passes on each answer to a search until it is stopped.
func (a archive) SearchHistory(search api.Search, each func(api.SearchResults, error)) (stop func()) {
	ctx, stop := context.WithCancel(a.engine.ctx)
	go func() {
		search.Caller = a.engine.caller()
		err := api.SearchHistory.Each(ctx, a.engine.client, search, func(results api.SearchResults) bool {
			a.engine.do(ctx, func() { each(results, nil) })
			return !results.Progress.Complete()
		})
		if err != nil {
			a.engine.do(ctx, func() { each(api.SearchResults{}, err) })
		}
	}()
	return stop
}

// ReadHistory reads a page of a conversation.
func (a archive) ReadHistory(request api.PageRequest, then func(api.Page, error)) {
	var page api.Page
	a.engine.background(func() (err error) {
		request.Caller = a.engine.caller()
		page, err = api.ReadHistory.Call(a.engine.ctx, a.engine.client, request)
		return err
	}, func(err error) { then(page, err) })
}

// ResumeConversation shows a session that goes on with a conversation: the one that is on it, or else a new one.
func (a archive) ResumeConversation(conversation api.Conversation, runtime api.Runtime, folder string, done func(error)) {
	session, known := a.engine.Session(conversation.Session)
	if !known {
		a.lifecycle.StartSession(api.NewSession{Conversation: conversation.ID, Runtime: runtime, Dir: folder}, done)
		return
	}
	if done(nil); session.Allows(api.ResumeAction) {
		a.lifecycle.startAgain(api.Resume, session.ID, runtime)
	}
	a.lifecycle.windows.show(session.ID)
}

// Export writes a conversation to a new file as Markdown.
func (a archive) Export(request api.ExportRequest, path string, done func(error)) {
	a.engine.background(func() error {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			return exportExists.With(api.Args{Path: path})
		} else if err != nil {
			return exportFailed.With(api.Args{Path: path, Detail: ui.Cause(err)})
		}
		var unwritten error
		request.Caller = a.engine.caller()
		err = api.Export.Each(a.engine.ctx, a.engine.client, request, func(piece api.ExportPiece) bool {
			_, unwritten = file.WriteString(piece.Markdown)
			return unwritten == nil && !piece.Last
		})
		if unwritten = errors.Join(unwritten, file.Close()); unwritten != nil {
			err = exportFailed.With(api.Args{Path: path, Detail: ui.Cause(unwritten)})
		}
		if err != nil {
			_ = os.Remove(path)
		}
		return err
	}, done)
}
