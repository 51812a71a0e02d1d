package engine

import (
	"cmp"
	"context"
	"slices"

	"kaiwu/engine/api"
	"kaiwu/engine/ledger"
	"kaiwu/engine/session"
)

func (w watchRoutes) watchTurn(ctx context.Context, ref api.MessageRef, send func(api.TurnChange) error) error {
	s, err := w.sessions.find(ref.Session)
	if err != nil {
		return err
	}
	read, owner := logOf(s), s
	if ref.To != "" && ref.To != api.Lead {
		if read, err = agentLog(s, ref.To); err != nil {
			return err
		}
		owner = cmp.Or(s.Runs.Find(ref.To), s)
	}
	claims, err := owner.Conversation.Claims()
	if err != nil {
		return err
	}
	watcher := turnWatcher{ref: ref, read: read, claims: claims}
	return w.sessions.atEveryChange(ctx, func(sessions []*session.Session) error {
		if !slices.Contains(sessions, s) {
			return api.UnknownSession.With(api.Args{Value: s.View().ID})
		}
		change, changed, err := watcher.look(s.View())
		if err != nil || !changed {
			return err
		}
		return send(change)
	})
}

// turnWatcher follows one message into its recipient's conversation.
type turnWatcher struct {
	ref    api.MessageRef
	read   logSource
	claims *ledger.Claims

	view *api.Session
	turn api.Turn
	// conversation is the one that the message was found in.
	conversation string
	found        bool
}

// look is given the view before it reads the log, because a message shows in the log before it stops being pending.
func (w *turnWatcher) look(view *api.Session) (change api.TurnChange, changed bool, err error) {
	changed, w.view = view != w.view, view
	change.Session = *view
	if _, err := view.FindPending(w.ref.Message); err == nil {
		return change, changed, nil
	}
	if change.Dropped = w.claims.Dropped(w.ref.Message); change.Dropped {
		return change, true, nil
	}
	log, grown, err := w.read()
	if grown {
		wasFound := w.found
		if w.turn, w.found = ledger.TurnOf(log, w.ref.Message); w.found {
			w.conversation = view.ClaudeSession
		} else if wasFound && w.conversation == view.ClaudeSession {
			w.turn.Outcome = api.Interrupted // Claude drops a prompt that is interrupted before any answer
		}
	}
	change.Turn, change.Unrecorded = w.turn, !w.found && w.turn.Outcome == "" && !view.Working(w.ref.To)
	return change, changed || change.Turn.Outcome != "" || change.Unrecorded, err
}
