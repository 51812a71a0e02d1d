package ledger

import (
	"slices"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
	"kaiwu/engine/store"
)

// book is the list of messages, and what has happened to it.
type book struct {
	// messages are those that have been accepted and not delivered, in order.
	messages []*message
	claims   *Claims

	// finished and claimed wait to be stored, and departures to be collected.
	finished   []string
	claimed    []store.Claim
	departures []Departure
}

// test tells whether a message fits.
type test func(*message) bool

// get returns nil for a message that has left.
func (b *book) get(id string) *message {
	if i := slices.IndexFunc(b.messages, func(m *message) bool { return m.ID == id }); i >= 0 {
		return b.messages[i]
	}
	return nil
}

func (b *book) has(matches test) bool {
	return slices.ContainsFunc(b.messages, matches)
}

// oldestFirst returns the messages that match, in the order in which Claude was given them.
func (b *book) oldestFirst(matches test) []*message {
	var found []*message
	for _, m := range b.messages {
		if matches(m) {
			found = append(found, m)
		}
	}
	slices.SortStableFunc(found, func(a, b *message) int { return a.Began.Compare(b.Began) })
	return found
}

func (b *book) stored(matches test) []store.Message {
	var stored []store.Message
	for _, m := range b.oldestFirst(matches) {
		stored = append(stored, m.Message)
	}
	return stored
}

func (b *book) remove(m *message) {
	b.messages = slices.DeleteFunc(b.messages, func(other *message) bool { return other == m })
	b.finished = append(b.finished, m.ID)
}

func (b *book) depart(m *message, how Departure) {
	if how.Message = m.Message; how.PulledBack {
		b.claim(droppedRecord(m.ID), m)
	}
	b.departures = append(b.departures, how)
	b.remove(m)
}

// move puts m at a position counted from 1, or at the nearer end.
func (b *book) move(m *message, position int) {
	rest := slices.DeleteFunc(b.messages, func(other *message) bool { return other == m })
	b.messages = slices.Insert(rest, min(max(position-1, 0), len(rest)), m)
	for i, m := range b.messages {
		m.Position = i
	}
}

// neighbour returns the index of the next held message in the direction of the move, or -1.
func (b *book) neighbour(m *message, move api.QueueAction) int {
	step := 1
	if move == api.MoveUp {
		step = -1
	}
	for i := slices.Index(b.messages, m) + step; i >= 0 && i < len(b.messages); i += step {
		if b.messages[i].State == api.Held {
			return i
		}
	}
	return -1
}

func (b *book) claim(record string, m *message) {
	claim := store.Claim{Record: record, Message: m.ID}
	b.claims.Add(claim)
	b.claimed = append(b.claimed, claim)
}

// inTurn also covers the moment between two turns, when Claude is about to run what it was given.
func (b *book) inTurn(status driver.Status) bool { return status.Busy || b.has((*message).withLead) }

// deliverUnrecorded is for a command that is seen to have run, and whose record comes later or never. m may be nil.
func (b *book) deliverUnrecorded(m *message) {
	if m != nil {
		b.depart(m, Departure{})
	}
}

// giveUp is for a message that Claude no longer has, and has not recorded.
func (b *book) giveUp(m *message) {
	switch a := m.attempt; {
	case a.given.Command != "" && a.stage == started:
		b.deliverUnrecorded(m) // some commands leave only their output
	case a.back != nil && a.back.Keys != a.given.Keys:
		b.depart(m, Departure{PulledBack: true})
	case a.back != nil:
		m.fail(api.InterruptedEarly.Err())
	default:
		m.State, m.Problem = api.Unconfirmed, api.NoReceipt.Err()
	}
}
