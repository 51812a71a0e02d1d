package engine

import (
	"context"
	"slices"

	"kaiwu/engine/api"
	"kaiwu/engine/session"
)

// Watchers compare the present with what they sent last. So a slow client
// gets fewer, larger changes, and no session ever waits for one.

func (e *engine) watch(ctx context.Context, ref api.Ref, send func(api.Change) error) error {
	var only *session.Session
	if ref.Session != "" {
		var err error
		if only, err = e.find(ref.Session); err != nil {
			return err
		}
	}
	var seq uint64
	sent := map[string]*api.Session{}
	return e.atEveryChange(ctx, func(sessions []*session.Session) error {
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

func (e *engine) watchLog(ctx context.Context, ref api.Ref, send func(api.LogChange) error) error {
	s, err := e.find(ref.Session)
	if err != nil {
		return err
	}
	return e.sendLog(ctx, s, logOf(s), send)
}

// logSource returns a conversation if it has changed since the last call.
type logSource func() (entries []api.Entry, changed bool, err error)

func logOf(s *session.Session) logSource {
	var state *session.Log
	return func() ([]api.Entry, bool, error) {
		if s.Log() == state {
			return nil, false, nil
		}
		state = s.Log()
		entries, err := s.Entries(state)
		return entries, true, err
	}
}

// sendLog follows a conversation for as long as the session that it belongs to exists.
func (e *engine) sendLog(ctx context.Context, s *session.Session, read logSource, send func(api.LogChange) error) error {
	log := logSender{send: send}
	return e.atEveryChange(ctx, func(sessions []*session.Session) error {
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

func (e *engine) atEveryChange(ctx context.Context, step func([]*session.Session) error) error {
	for {
		sessions, changed := e.list()
		if err := step(sessions); err != nil {
			return err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil
		}
	}
}
