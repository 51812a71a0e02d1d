package engine

import (
	"cmp"
	"context"
	"slices"

	"kaiwu/engine/api"
	"kaiwu/engine/history"
)

// historyRoutes list, search, read and export Claude's conversations, also those that no session is on.
type historyRoutes struct {
	library       *history.Library
	sessions      *roster
	conversations *conversations
	setup         setup
}

func (h historyRoutes) register(r routes) {
	method(r, api.ListHistory, func(_ context.Context, in api.HistoryScope) (api.History, error) {
		return h.library.List(h.conversations.scope(in)), nil
	})
	stream(r, api.SearchHistory, func(ctx context.Context, in api.Search, send func(api.SearchResults) error) error {
		return h.library.Search(ctx, h.conversations.scope(in.HistoryScope), in, send)
	})
	method(r, api.ReadHistory, func(_ context.Context, in api.PageRequest) (api.Page, error) {
		conversation, err := h.conversation(in.ConversationRef)
		if err != nil {
			return api.Page{}, err
		}
		return h.library.Read(h.conversations.scope(api.HistoryScope{Caller: in.Caller}), conversation, in)
	})
	stream(r, api.WatchHistory, h.watchHistory)
	stream(r, api.Export, func(_ context.Context, in api.ExportRequest, send func(api.ExportPiece) error) error {
		conversation, err := h.conversation(in.ConversationRef)
		if err != nil {
			return err
		}
		cards, err := h.cards(conversation.ID)
		if err != nil {
			return err
		}
		return history.Export(conversation, cards, in.Full, h.setup.words(), send)
	})
}

func (h historyRoutes) conversation(ref api.ConversationRef) (*history.Conversation, error) {
	s, err := h.sessions.find(ref.Conversation)
	if api.UnknownSession.Is(err) {
		found, findErr := history.Find(h.conversations.scope(api.HistoryScope{Caller: ref.Caller}).ClaudeDirs, ref.Conversation)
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

func (h historyRoutes) watchHistory(ctx context.Context, ref api.ConversationRef, send func(api.LogChange) error) error {
	conversation, err := h.conversation(ref)
	if err != nil {
		return err
	}
	log := logSender{send: send}
	return history.Follow(ctx, conversation, log.update)
}

// cards returns the messages that a session on this conversation sent to others than the lead. Only Kaiwu records them.
func (h historyRoutes) cards(conversation string) ([]api.Entry, error) {
	var cards []api.Entry
	for _, s := range h.sessions.all() {
		if s.View().ClaudeSession != conversation {
			continue
		}
		entries, err := s.Conversation.Entries(s.Conversation.Log())
		if err != nil {
			return nil, err
		}
		cards = append(cards, slices.DeleteFunc(entries, func(entry api.Entry) bool { return entry.Kind != api.RoutedEntry })...)
	}
	return cards, nil
}
