package session

import (
	"context"
	"slices"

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
			s.outbox.add(store.Message{ID: m.ID, To: api.Lead, Text: m.Text, Extras: m.Extras, Delivery: m.Delivery, Mode: m.Mode})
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
		m := s.outbox.get(edit.Message)
		if m == nil {
			return api.UnknownMessage.With(api.Args{Value: edit.Message})
		}
		if m.withClaude() {
			return api.MessageInFlight.With(api.Args{Value: m.ID})
		}
		s.followEdit(edit)
		switch edit.Action {
		case api.EditText:
			m.Text = edit.Text
			return api.Message{Text: edit.Text, Extras: m.Extras}.CheckText()
		case api.Move:
			s.outbox.move(m, edit.Position)
		case api.Discard:
			s.outbox.finish(m)
		case api.SendNow:
			m.Delivery, m.Stale, m.patient = api.Steer, false, false
			m.hold()
		case api.Retry, api.SendAsText:
			m.Literal, m.Stale = m.Literal || edit.Action == api.SendAsText, false
			m.hold()
		default:
			return api.UnknownMethod.With(api.Args{Value: string(edit.Action)})
		}
		return nil
	})
}

func (s *Session) receive(receipt driver.Receipt) {
	m := s.outbox.get(receipt.Message)
	if m == nil {
		return
	}
	// After Retry a message is held again, and only proof that the last attempt did run still matters.
	if !m.withClaude() && m.State != api.Unconfirmed && receipt.Fate != driver.Delivered {
		return
	}
	switch receipt.Fate {
	case driver.Queued:
		m.State, m.Problem = api.Queued, nil
	case driver.Delivered:
		if m.passedOn = m.forTeammate(); !m.passedOn {
			s.outbox.finish(m)
			s.outbox.noteDelivered(m)
		}
	case driver.Returned:
		if m.State != api.Unconfirmed { // the user may have sent it anew by now
			m.hold()
		}
	case driver.PulledBack:
		s.outbox.finish(m)
		s.notify(api.NoticePulledBack.With(api.Args{Detail: m.Text}))
	case driver.Refused:
		m.State, m.Problem = api.Undelivered, receipt.Problem
	case driver.Lost:
		m.State, m.Problem = api.Unconfirmed, receipt.Problem
	}
}

// onTheirWay lists the messages that a new engine has to settle.
func (s *Session) onTheirWay() []driver.Message {
	var attempts []driver.Message
	for _, m := range s.outbox.messages {
		if m.withClaude() || m.State == api.Unconfirmed {
			attempts = append(attempts, m.attempt(s.record.Conversation))
		}
	}
	slices.SortFunc(attempts, func(a, b driver.Message) int { return a.Began.Compare(b.Began) })
	return attempts
}

// conversationLeft holds back what was written for the conversation that the user has left.
func (s *Session) conversationLeft() { s.outbox.markStale() }

// claudeStarts gives the held messages a fresh start too.
func (s *Session) claudeStarts() {
	for _, m := range s.outbox.messages {
		if m.State == api.Held {
			m.Problem, m.interrupted, m.anyMode = nil, false, false
		}
	}
}
