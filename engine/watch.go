package engine

import (
	"context"
	"slices"

	"kaiwu/engine/api"
	"kaiwu/engine/session"
)

// watchRoutes are the streams that follow sessions and their conversations. Each compares the present with what it
// sent last. So a slow client gets fewer, larger changes, and no session ever waits for a client.
type watchRoutes struct{ sessions *roster }

func (w watchRoutes) register(r routes) {
	stream(r, api.Watch, w.watch)
	stream(r, api.WatchLog, w.watchLog)
	stream(r, api.WatchAgentLog, w.watchAgentLog)
	stream(r, api.WatchTurn, w.watchTurn)
}

func (w watchRoutes) watch(ctx context.Context, ref api.Ref, send func(api.Change) error) error {
	var only *session.Session
	if ref.Session != "" {
		var err error
		if only, err = w.sessions.find(ref.Session); err != nil {
			return err
		}
	}
	var seq uint64
	sent := map[string]*api.Session{}
	return w.sessions.atEveryChange(ctx, func(sessions []*session.Session) error {
		change := api.Change{Seq: seq, Sessions: []api.Session{}, Removed: []string{}}
		now := make(map[string]*api.Session, len(sent))
		for _, s := range sessions {
			if only != nil && s != only {
				continue
			}
			view := s.View()
			if now[view.ID] = view; sent[view.ID] != view {
				change.Sessions = append(change.Sessions, *view)
			}
		}
		for id := range sent {
			if now[id] == nil {
				change.Removed = append(change.Removed, id)
			}
		}
		if sent = now; seq > 0 && len(change.Sessions)+len(change.Removed) == 0 {
			return nil
		}
		seq++
		return send(change)
	})
}

func (w watchRoutes) watchLog(ctx context.Context, ref api.Ref, send func(api.LogChange) error) error {
	s, err := w.sessions.find(ref.Session)
	if err != nil {
		return err
	}
	return w.sendLog(ctx, s, logOf(s), send)
}

// logSource returns a conversation if it has changed since the last call.
type logSource func() (entries []api.Entry, changed bool, err error)

func logOf(s *session.Session) logSource {
	var state *session.Log
	return func() ([]api.Entry, bool, error) {
		if s.Conversation.Log() == state {
			return nil, false, nil
		}
		state = s.Conversation.Log()
		entries, err := s.Conversation.Entries(state)
		return entries, true, err
	}
}

// sendLog follows a conversation for as long as the session that it belongs to exists.
func (w watchRoutes) sendLog(ctx context.Context, s *session.Session, read logSource, send func(api.LogChange) error) error {
	log := logSender{send: send}
	return w.sessions.atEveryChange(ctx, func(sessions []*session.Session) error {
		if !slices.Contains(sessions, s) {
			return api.UnknownSession.With(api.Args{Value: s.View().ID})
		}
		entries, changed, err := read()
		if err != nil || !changed {
			return err
		}
		return log.update(entries)
	})
}

// logSender sends how a conversation differs from the one it was given last.
type logSender struct {
	send func(api.LogChange) error
	seq  uint64
	sent []api.Entry
}

func (l *logSender) update(entries []api.Entry) error {
	same := 0
	for same < min(len(entries), len(l.sent)) && entries[same] == l.sent[same] {
		same++
	}
	if l.seq > 0 && same == len(entries) && same == len(l.sent) {
		return nil
	}
	change := api.LogChange{Seq: l.seq, From: same, Entries: entries[same:]}
	l.seq, l.sent = l.seq+1, entries
	return l.send(change)
}
