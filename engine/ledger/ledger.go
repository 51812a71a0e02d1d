// Package ledger keeps the state of every message that a session has accepted, on every runtime and for every recipient.
//
// It does no input or output and never reads the clock. Its owner gives it the evidence that the runtime reports,
// asks it for the next step, and stores its changes before taking that step. docs/messages.md has the table of states.
package ledger

import (
	"slices"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/deadline"
	"kaiwu/engine/store"
)

// Ledger is not safe for concurrent use.
type Ledger struct {
	// messages are those that have been accepted and not delivered, in order.
	messages []*message
	claims   *Claims
	loan     loan
	claude   memory
	clock    deadline.Clock

	// These are what has happened since the last call of Saved, and of Departures.
	finished   []string
	claimed    []store.Claim
	departures []Departure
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

// New returns a ledger as it was stored. ownMode is what OwnMode returned.
func New(saved []store.Message, claims *Claims, ownMode api.Mode) Ledger {
	l := Ledger{claims: claims, loan: loan{own: ownMode}}
	for _, stored := range saved {
		l.messages = append(l.messages, &message{Message: stored, saved: stored})
	}
	return l
}

// Clone returns a copy to go back to if a change cannot be stored. Claims are shared: evidence is never undone.
func (l *Ledger) Clone() Ledger {
	clone := *l
	clone.messages, clone.finished = nil, slices.Clone(l.finished)
	for _, m := range l.messages {
		clone.messages = append(clone.messages, new(*m))
	}
	return clone
}

// Unsaved returns what has to be stored, all of it or none.
func (l *Ledger) Unsaved() store.Update {
	update := store.Update{Finished: l.finished, Claims: l.claimed}
	for _, m := range l.messages {
		if m.Message != m.saved {
			update.Messages = append(update.Messages, m.Message)
		}
	}
	return update
}

// Saved is called once that is on disk.
func (l *Ledger) Saved() {
	l.finished, l.claimed = nil, nil
	for _, m := range l.messages {
		m.saved = m.Message
	}
}

// Departures returns those since the last call.
func (l *Ledger) Departures() (departures []Departure) {
	departures, l.departures = l.departures, nil
	return departures
}

// Pending returns the messages as clients see them.
func (l *Ledger) Pending(now time.Time) []api.Pending {
	pending := make([]api.Pending, len(l.messages))
	for i, m := range l.messages {
		pending[i] = m.pending(now)
		pending[i].Actions = l.actions(m)
	}
	return pending
}

// ForTeammates returns the messages that are not for the lead.
func (l *Ledger) ForTeammates() []store.Message { return l.stored((*message).forTeammate) }

// Holds reports whether a message for the lead is held.
func (l *Ledger) Holds() bool {
	return l.has(func(m *message) bool { return m.State == api.Held && !m.forTeammate() })
}

// OnTheirWay returns the messages that Claude has, or may have had, oldest attempt first.
func (l *Ledger) OnTheirWay() []store.Message { return l.stored((*message).mayRun) }

func (l *Ledger) stored(matches test) []store.Message {
	var stored []store.Message
	for _, m := range l.oldestFirst(matches) {
		stored = append(stored, m.Message)
	}
	return stored
}

// get returns nil for a message that has left.
func (l *Ledger) get(id string) *message {
	if i := slices.IndexFunc(l.messages, func(m *message) bool { return m.ID == id }); i >= 0 {
		return l.messages[i]
	}
	return nil
}

func (l *Ledger) has(matches func(*message) bool) bool {
	return slices.ContainsFunc(l.messages, matches)
}

// oldestFirst returns the messages that match, in the order in which Claude was given them.
func (l *Ledger) oldestFirst(matches func(*message) bool) []*message {
	var found []*message
	for _, m := range l.messages {
		if matches(m) {
			found = append(found, m)
		}
	}
	slices.SortStableFunc(found, func(a, b *message) int { return a.Began.Compare(b.Began) })
	return found
}

func (l *Ledger) remove(m *message) {
	l.messages = slices.DeleteFunc(l.messages, func(other *message) bool { return other == m })
	l.finished = append(l.finished, m.ID)
}

func (l *Ledger) depart(m *message, how Departure) {
	how.Message = m.Message
	l.departures = append(l.departures, how)
	l.remove(m)
}
