package ledger

import (
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/store"
)

// These are the changes that come from the user and the session, and not from evidence.

// Add accepts a message, behind all others.
func (l *Ledger) Add(stored store.Message) {
	if len(l.book.messages) > 0 {
		stored.Position = l.book.messages[len(l.book.messages)-1].Position + 1
	}
	stored.State = api.Held
	l.book.messages = append(l.book.messages, &message{Message: stored})
}

// Edit changes a message that is in Kaiwu's hands.
func (l *Ledger) Edit(edit api.QueueEdit) error {
	m := l.book.get(edit.Message)
	if m == nil {
		return api.UnknownMessage.With(api.Args{Value: edit.Message})
	}
	if m.withClaude() {
		return api.MessageInFlight.With(api.Args{ID: m.ID})
	}
	switch edit.Action {
	case api.EditText:
		if err := (api.Message{Text: edit.Text, Extras: m.Extras}).CheckText(); err != nil {
			return err
		}
		// A record of the old words is no receipt for the new ones.
		m.Text, m.attempt, m.Began = edit.Text, attempt{}, time.Time{}
	case api.Move:
		l.book.move(m, edit.Position)
	case api.MoveUp, api.MoveDown:
		if i := l.book.neighbour(m, edit.Action); i >= 0 {
			l.book.move(m, i+1)
		}
	case api.Discard:
		l.book.claim(droppedRecord(m.ID), m)
		l.book.remove(m)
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

// ClaudeStarts forgets all that was about the last Claude. The new one starts in the session's own mode.
func (l *Ledger) ClaudeStarts() {
	l.loan, l.claude = loan{}, memory{}
	for _, m := range l.book.messages {
		m.attempt, m.wait = attempt{}, wait{patient: m.wait.patient}
		if m.State == api.Held {
			m.Problem = nil
		}
	}
}

// ConversationLeft holds back what was written for the last conversation, unless a message asked for the change.
func (l *Ledger) ConversationLeft() {
	for _, m := range l.book.messages {
		m.Stale = m.Stale || !l.claude.switchedByMessage && !m.forTeammate() // teammates live on
	}
	l.claude.switchedByMessage = false
}

// FailHeld is for a run that is over, so that nobody will ever take its messages.
func (l *Ledger) FailHeld(problem *api.Problem) {
	for _, m := range l.book.messages {
		if m.State == api.Held {
			m.fail(problem)
		}
	}
}
