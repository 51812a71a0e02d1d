package engine

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"kaiwu/assets"
	"kaiwu/engine/api"
	"kaiwu/engine/claude/launch"
	"kaiwu/engine/history"
)

func newLibrary(home api.Home, version, kaiwu string) *history.Library {
	return history.New(filepath.Join(home.Data, "search.db"), version, []string{kaiwu, "engine", "index"})
}

func (e *engine) historyRoutes(r routes) {
	method(r, api.ListHistory, func(_ context.Context, in api.HistoryScope) (api.History, error) {
		return e.history.List(e.scope(in)), nil
	})
	stream(r, api.SearchHistory, func(ctx context.Context, in api.Search, send func(api.SearchResults) error) error {
		return e.history.Search(ctx, e.scope(in.HistoryScope), in, send)
	})
	method(r, api.ReadHistory, func(_ context.Context, in api.PageRequest) (api.Page, error) {
		conversation, err := e.conversation(in.ConversationRef)
		if err != nil {
			return api.Page{}, err
		}
		return e.history.Read(e.scope(api.HistoryScope{Caller: in.Caller}), conversation, in)
	})
	stream(r, api.WatchHistory, e.watchHistory)
	stream(r, api.Export, func(_ context.Context, in api.ExportRequest, send func(api.ExportPiece) error) error {
		conversation, err := e.conversation(in.ConversationRef)
		if err != nil {
			return err
		}
		cards, err := e.cards(conversation.ID)
		if err != nil {
			return err
		}
		current, _ := e.settings() // a broken file gives the system's language
		return history.Export(conversation, cards, in.Full, assets.Open(func() string { return current.Language }), send)
	})
}

// scope puts the caller's Claude folder first.
func (e *engine) scope(in api.HistoryScope) history.Scope {
	scope := history.Scope{ClaudeDirs: []string{launch.ClaudeDir(in.Env)}, Dir: in.Dir, Sessions: map[string]string{}}
	if resolved, err := filepath.EvalSymlinks(in.Dir); err == nil && in.Dir != "" { // as Claude records it
		scope.Dir = resolved
	}
	include := func(claudeDir string) {
		if claudeDir != "" && !slices.Contains(scope.ClaudeDirs, claudeDir) {
			scope.ClaudeDirs = append(scope.ClaudeDirs, claudeDir)
		}
	}
	profiles, _ := e.profiles(in.Caller).List() // a damaged file is reported where a profile is used
	for _, profile := range profiles {
		include(profile.ClaudeDir)
	}
	sessions, _ := e.list()
	for _, s := range sessions {
		record := s.Record()
		include(record.ClaudeDir)
		if scope.Sessions[record.Conversation] == "" || s.View().State.Live() {
			scope.Sessions[record.Conversation] = record.ID
		}
	}
	return scope
}

func (e *engine) conversation(ref api.ConversationRef) (*history.Conversation, error) {
	s, err := e.find(ref.Conversation)
	if api.UnknownSession.Is(err) {
		found, findErr := history.Find(e.scope(api.HistoryScope{Caller: ref.Caller}).ClaudeDirs, ref.Conversation)
		if !api.UnknownHistory.Is(findErr) || len(ref.Conversation) >= history.ShortestPrefix {
			return found, findErr
		}
	}
	if err != nil {
		return nil, err
	}
	record := s.Record()
	conversation, err := history.At(record.ClaudeDir, record.Conversation, record.Transcript)
	if err == nil {
		conversation.Dir, conversation.Title = cmp.Or(conversation.Dir, record.Dir), cmp.Or(conversation.Title, record.Name)
	}
	return conversation, err
}

func (e *engine) watchHistory(ctx context.Context, ref api.ConversationRef, send func(api.LogChange) error) error {
	conversation, err := e.conversation(ref)
	if err != nil {
		return err
	}
	log := logSender{send: send}
	return history.Follow(ctx, conversation, log.update)
}

// cards returns the messages that a session on this conversation sent to others than the lead. Only Kaiwu records them.
func (e *engine) cards(conversation string) ([]api.Entry, error) {
	sessions, _ := e.list()
	var cards []api.Entry
	for _, s := range sessions {
		if s.View().ClaudeSession != conversation {
			continue
		}
		entries, err := s.Entries(s.Log())
		if err != nil {
			return nil, err
		}
		cards = append(cards, slices.DeleteFunc(entries, func(entry api.Entry) bool { return entry.Kind != api.RoutedEntry })...)
	}
	return cards, nil
}
