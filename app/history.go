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

func (w *window) showHistory(open bool) {
	if open {
		w.history.Open()
	} else {
		w.history.Close()
	}
	w.appeared()
}

// ListHistory lists every conversation.
func (a *App) ListHistory(then func(api.History, error)) {
	var all api.History
	a.background(func() (err error) {
		all, err = api.ListHistory.Call(a.ctx, a.config.Client, api.HistoryScope{Caller: a.caller()})
		return err
	}, func(err error) { then(all, err) })
}

// SearchHistory passes on each answer to a search until it is stopped.
func (a *App) SearchHistory(search api.Search, each func(api.SearchResults, error)) (stop func()) {
	ctx, stop := context.WithCancel(a.ctx)
	go func() {
		search.Caller = a.caller()
		err := api.SearchHistory.Each(ctx, a.config.Client, search, func(results api.SearchResults) bool {
			a.do(ctx, func() { each(results, nil) })
			return !results.Progress.Complete()
		})
		if err != nil {
			a.do(ctx, func() { each(api.SearchResults{}, err) })
		}
	}()
	return stop
}

// ReadHistory reads a page of a conversation.
func (a *App) ReadHistory(request api.PageRequest, then func(api.Page, error)) {
	var page api.Page
	a.background(func() (err error) {
		request.Caller = a.caller()
		page, err = api.ReadHistory.Call(a.ctx, a.config.Client, request)
		return err
	}, func(err error) { then(page, err) })
}

// ResumeConversation shows a session that goes on with a conversation: the one that is on it, or else a new one.
func (a *App) ResumeConversation(conversation api.Conversation, runtime api.Runtime, folder string, done func(error)) {
	session, known := a.session(conversation.Session)
	if !known {
		a.StartSession(api.NewSession{Conversation: conversation.ID, Runtime: runtime, Dir: folder}, done)
		return
	}
	if done(nil); !session.State.Live() {
		a.startAgain(api.Resume, session.ID, runtime)
	}
	a.ShowSession(session.ID, "")
}

// Export writes a conversation to a new file as Markdown.
func (a *App) Export(request api.ExportRequest, path string, done func(error)) {
	a.background(func() error {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			return exportExists.With(api.Args{Path: path})
		} else if err != nil {
			return exportFailed.With(api.Args{Path: path, Detail: ui.Cause(err)})
		}
		var unwritten error
		request.Caller = a.caller()
		err = api.Export.Each(a.ctx, a.config.Client, request, func(piece api.ExportPiece) bool {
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
