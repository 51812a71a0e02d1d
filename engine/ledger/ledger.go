// Package ledger keeps the state of every message that a session has accepted, on every runtime and for every recipient.
//
// It does no input or output and never reads the clock. Its owner gives it the evidence that the runtime reports,
// asks it for the next step, and stores its changes before taking that step. docs/messages.md has the table of states.
package ledger

import (
	"slices"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/store"
	"kaiwu/internal/deadline"
)

// Ledger is not safe for concurrent use.
type Ledger struct {
	book   book
	loan   loan
	claude memory
	clock  deadline.Clock
}

// memory is what is known of the running Claude besides its messages.
type memory struct {
	// theirs are the user's own prompts in Claude's queue.
	theirs []queuedPrompt
	// restingSince is when Claude was first seen to hold nothing. It is the zero time while it may.
	restingSince time.Time
	// prompted is true once Claude has begun on any prompt, which shows that it has finished starting.
	prompted bool
	// switchedByMessage means that one of the messages, such as /clear, ended the last conversation.
	switchedByMessage bool
}

// Departure is a message that Claude has taken off the ledger.
type Departure struct {
	store.Message
	// PulledBack means that it did not run: the user has it in the input box.
	PulledBack bool
	// Altered means that Claude's record shows other text than Claude was given.
	Altered bool
}

// New returns a ledger as it was stored. own and lent are what Loan returned.
func New(saved []store.Message, claims *Claims, own, lent api.Mode) Ledger {
	l := Ledger{book: book{claims: claims}, loan: loan{own: own, lent: lent}}
	for _, stored := range saved {
		l.book.messages = append(l.book.messages, &message{Message: stored, saved: stored})
	}
	return l
}

// Clone returns a copy to go back to if a change cannot be stored. Claims are shared: evidence is never undone.
func (l *Ledger) Clone() Ledger {
	clone := *l
	clone.book.messages, clone.book.finished = nil, slices.Clone(l.book.finished)
	for _, m := range l.book.messages {
		clone.book.messages = append(clone.book.messages, new(*m))
	}
	return clone
}

// Unsaved returns what has to be stored, all of it or none.
func (l *Ledger) Unsaved() store.Update {
	update := store.Update{Finished: l.book.finished, Claims: l.book.claimed}
	for _, m := range l.book.messages {
		if m.Message != m.saved {
			update.Messages = append(update.Messages, m.Message)
		}
	}
	return update
}

// Saved is called once that is on disk.
func (l *Ledger) Saved() {
	l.book.finished, l.book.claimed = nil, nil
	for _, m := range l.book.messages {
		m.saved = m.Message
	}
}

// Departures returns those since the last call.
func (l *Ledger) Departures() (departures []Departure) {
	departures, l.book.departures = l.book.departures, nil
	return departures
}

// Pending returns the messages as clients see them.
func (l *Ledger) Pending(now time.Time) []api.Pending {
	pending := make([]api.Pending, len(l.book.messages))
	for i, m := range l.book.messages {
		pending[i] = m.pending(now)
		pending[i].Actions = l.actions(m)
	}
	return pending
}

// ForTeammates returns the messages that are not for the lead.
func (l *Ledger) ForTeammates() []store.Message { return l.book.stored((*message).forTeammate) }

// Holds reports whether a message for the lead is held.
func (l *Ledger) Holds() bool {
	return l.book.has(func(m *message) bool { return m.State == api.Held && !m.forTeammate() })
}

// OnTheirWay returns the messages that Claude has, or may have had, oldest attempt first.
func (l *Ledger) OnTheirWay() []store.Message { return l.book.stored((*message).mayRun) }
