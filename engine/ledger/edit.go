package ledger

import (
	"slices"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/store"
)

// These are the changes that come from the user and the session, and not from evidence.

// Add accepts a message, behind all others.
func (l *Ledger) Add(stored store.Message) {
	if len(l.messages) > 0 {
		stored.Position = l.messages[len(l.messages)-1].Position + 1
	}
	stored.State = api.Held
	l.messages = append(l.messages, &message{Message: stored})
}

// Edit changes a message that is in Kaiwu's hands.
func (l *Ledger) Edit(edit api.QueueEdit) error {
	m := l.get(edit.Message)
	if m == nil {
		return api.UnknownMessage.With(api.Args{Value: edit.Message})
	}
	if m.withClaude() {
		return api.MessageInFlight.With(api.Args{Value: m.ID})
	}
	switch edit.Action {
	case api.EditText:
		if err := (api.Message{Text: edit.Text, Extras: m.Extras}).CheckText(); err != nil {
			return err
		}
		// A record of the old words is no receipt for the new ones.
		m.Text, m.attempt, m.Began = edit.Text, attempt{}, time.Time{}
	case api.Move:
		l.move(m, edit.Position)
	case api.MoveUp, api.MoveDown:
		if i := l.neighbour(m, edit.Action); i >= 0 {
			l.move(m, i+1)
		}
	case api.Discard:
		l.remove(m)
	case api.SendNow:
		m.Delivery, m.Stale, m.wait.patient = api.Steer, false, false
		m.hold()
	case api.Retry, api.SendAsText:
		m.Literal, m.Stale = m.Literal || edit.Action == api.SendAsText, false
		m.hold()
	default:
		return api.UnknownMethod.With(api.Args{Value: string(edit.Action)})
	}
	return nil
}

// move puts m at a position counted from 1, or at the nearer end.
func (l *Ledger) move(m *message, position int) {
	rest := slices.DeleteFunc(l.messages, func(other *message) bool { return other == m })
	l.messages = slices.Insert(rest, min(max(position-1, 0), len(rest)), m)
	for i, m := range l.messages {
		m.Position = i
	}
}

// ClaudeStarts forgets all that was about the last Claude. The new one starts in the session's own mode.
func (l *Ledger) ClaudeStarts() {
	l.loan, l.claude = loan{}, memory{}
	for _, m := range l.messages {
		m.attempt, m.wait = attempt{}, wait{patient: m.wait.patient}
		if m.State == api.Held {
			m.Problem = nil
		}
	}
}

// ConversationLeft holds back what was written for the last conversation, unless a message asked for the change.
func (l *Ledger) ConversationLeft() {
	for _, m := range l.messages {
		m.Stale = m.Stale || !l.claude.switchedByMessage && !m.forTeammate() // teammates live on
	}
	l.claude.switchedByMessage = false
}

// FailHeld is for a run that is over, so that nobody will ever take its messages.
func (l *Ledger) FailHeld(problem *api.Problem) {
	for _, m := range l.messages {
		if m.State == api.Held {
			m.fail(problem)
		}
	}
}
