package session

import (
	"slices"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
	"kaiwu/engine/store"
)

type message struct {
	store.Message
	saved store.Message

	reason api.Reason
	shown  api.Pending
	// interrupted: it has had its turn aborted. It never aborts a second one.
	interrupted bool
	// passedOn: Claude has taken it for a teammate, who has not had it while nobody worked since quietSince.
	passedOn   bool
	quietSince time.Time
	// patient: it was waiting before the running turn began, so a steer has no reason to abort that turn.
	patient bool
	// anyMode: its mode could not be set, and it goes in the stricter one that is in force.
	anyMode bool
}

func (m *message) begin() {
	m.passedOn = false
	m.State, m.Problem, m.Began = api.Typed, nil, time.Now().Round(0)
}

func (m *message) hold() { m.State, m.Problem = api.Held, nil }

// withClaude reports whether the message is out of Kaiwu's hands.
func (m *message) withClaude() bool { return m.State == api.Typed || m.State == api.Queued }

func (m *message) attempt(conversation string) driver.Message {
	attempt := driver.Message{ID: m.ID, Text: m.Text, Extras: m.Extras, Literal: m.Literal, Conversation: conversation, Began: m.Began, TwinDelivered: m.TwinDelivered}
	if m.forTeammate() {
		attempt.To = m.To
	}
	return attempt
}

func (m *message) forTeammate() bool { return m.Agent != "" }

// outbox is the messages that have been accepted and not delivered, in order.
type outbox struct {
	messages []*message
	// finished are the ids that have left since the last save.
	finished []string
}

func (o *outbox) restore(saved []store.Message) {
	for _, record := range saved {
		o.messages = append(o.messages, &message{Message: record, saved: record})
	}
}

func (o *outbox) clone() outbox {
	clone := outbox{finished: slices.Clone(o.finished)}
	for _, m := range o.messages {
		clone.messages = append(clone.messages, new(*m))
	}
	return clone
}

func (o *outbox) add(record store.Message) {
	if len(o.messages) > 0 {
		record.Position = o.messages[len(o.messages)-1].Position + 1
	}
	record.State = api.Held
	o.messages = append(o.messages, &message{Message: record})
}

// get returns nil for a message that has left.
func (o *outbox) get(id string) *message {
	if i := slices.IndexFunc(o.messages, func(m *message) bool { return m.ID == id }); i >= 0 {
		return o.messages[i]
	}
	return nil
}

// has looks only at the lead's messages.
func (o *outbox) has(state api.MessageState) bool {
	return slices.ContainsFunc(o.messages, func(m *message) bool { return m.State == state && !m.forTeammate() })
}

func (o *outbox) hasRelayWaiting() bool {
	return slices.ContainsFunc(o.messages, func(m *message) bool { return m.forTeammate() && m.withClaude() && !m.passedOn })
}

func (o *outbox) finish(m *message) {
	o.messages = slices.DeleteFunc(o.messages, func(other *message) bool { return other == m })
	o.finished = append(o.finished, m.ID)
}

// noteDelivered keeps a later engine from taking this message's record for that of an equal one.
func (o *outbox) noteDelivered(delivered *message) {
	for _, m := range o.messages {
		if m.withClaude() && m.Text == delivered.Text {
			m.TwinDelivered = time.Now().Round(0)
		}
	}
}

// move puts m at a position counted from 1, or at the nearer end.
func (o *outbox) move(m *message, position int) {
	rest := slices.DeleteFunc(o.messages, func(other *message) bool { return other == m })
	o.messages = slices.Insert(rest, min(max(position-1, 0), len(rest)), m)
	for i, m := range o.messages {
		m.Position = i
	}
}

func (o *outbox) unsaved() []store.Message {
	var changed []store.Message
	for _, m := range o.messages {
		if m.Message != m.saved {
			changed = append(changed, m.Message)
		}
	}
	return changed
}

func (o *outbox) markSaved() {
	o.finished = nil
	for _, m := range o.messages {
		m.saved = m.Message
	}
}

// spareNextTurn is called when a message is handed over.
func (o *outbox) spareNextTurn() {
	for _, m := range o.messages {
		m.patient = true
	}
}

// markStale holds back what was written for a conversation that has been left.
func (o *outbox) markStale() {
	for _, m := range o.messages {
		m.Stale = !m.forTeammate() // teammates live on
	}
}

// abandon is called when Claude is gone: what it had not recorded may or may not have run.
func (o *outbox) abandon() {
	for _, m := range o.messages {
		if m.withClaude() {
			m.State, m.Problem = api.Unconfirmed, api.NoReceipt.Err()
		}
	}
}
