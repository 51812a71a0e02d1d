package session

import (
	"context"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
	"kaiwu/engine/store"
)

// Send returns once the message is on disk. A message that was accepted before is ignored.
func (s *Session) Send(ctx context.Context, m api.Message) error {
	if err := checkMessage(m); err != nil {
		return err
	}
	if m.To != "" && m.To != api.Lead {
		return s.route(ctx, m)
	}
	if m.Delivery == "" {
		current, err := s.settings()
		if err != nil {
			return err
		}
		m.Delivery = current.BusySend
	}
	return s.commit(func() error {
		accepted, err := s.services.Store.Accepted(ctx, s.record.ID, m.ID)
		if err == nil && !accepted && !s.takesMessages() {
			return api.RecipientGone.With(api.Args{Name: s.record.Name})
		} else if err == nil && !accepted {
			s.ledger.Add(store.Message{ID: m.ID, To: api.Lead, Text: m.Text, Extras: m.Extras, Delivery: m.Delivery, Mode: m.Mode})
			if m.Extras != nil {
				s.addCard(m, nil)
			}
		}
		return err
	})
}

func checkMessage(m api.Message) error {
	if m.ID == "" {
		return api.UnknownMessage.Err()
	}
	for _, err := range []error{
		m.CheckText(),
		api.OneOf(api.UnknownDelivery, m.Delivery, api.Deliveries),
		api.Controls{Mode: m.Mode}.Check(),
	} {
		if err != nil {
			return err
		}
	}
	return nil
}

// EditQueue changes a message that is still in Kaiwu's hands.
func (s *Session) EditQueue(edit api.QueueEdit) error {
	pending, err := s.View().FindPending(edit.Message)
	if err != nil {
		return err
	}
	edit.Message = pending.ID
	if run := s.Run(pending.To); run != nil {
		return s.editForRun(run, edit)
	}
	return s.commit(func() error {
		s.followEdit(edit)
		return s.ledger.Edit(edit)
	})
}

// attempt returns a message as a runtime gets it.
func (s *Session) attempt(m store.Message) driver.Message {
	attempt := driver.Message{ID: m.ID, Text: m.Text, Extras: m.Extras, Literal: m.Literal, Conversation: s.record.Conversation, Began: m.Began}
	if m.Agent != "" {
		attempt.To = m.To
	}
	return attempt
}

func (s *Session) attempts(messages []store.Message) (attempts []driver.Message) {
	for _, m := range messages {
		attempts = append(attempts, s.attempt(m))
	}
	return attempts
}

// followDepartures brings the conversation in step with the messages that have left the ledger.
func (s *Session) followDepartures() {
	for _, gone := range s.ledger.Departures() {
		switch {
		case gone.PulledBack:
			s.notify(api.NoticePulledBack.With(api.Args{Detail: gone.Text}))
		case gone.Agent != "":
			s.setLeg(gone.ID, api.LegReceived, nil)
		case gone.Altered && s.card(gone.ID) == nil:
			s.addCard(api.Message{ID: gone.ID, Text: gone.Text}, nil) // so that it shows as it was sent
		}
	}
}

// conversationLeft holds back what was written for the conversation that the user has left.
func (s *Session) conversationLeft() { s.ledger.ConversationLeft() }

// claudeStarts gives the held messages a fresh start too.
func (s *Session) claudeStarts() { s.ledger.ClaudeStarts() }
