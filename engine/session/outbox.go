package session

import (
	"context"

	"kaiwu/engine/api"
	"kaiwu/engine/store"
)

// Outbox accepts messages, and puts each into the ledger of the session or run that has to deliver it.
type Outbox struct {
	*state
	runs *Runs
	// takesMessages is false for a run that is over or about to be.
	takesMessages func() bool
}

// Send returns once the message is on disk. A message that was accepted before is ignored.
func (o *Outbox) Send(ctx context.Context, m api.Message) error {
	if err := checkMessage(m); err != nil {
		return err
	}
	if m.To != "" && m.To != api.Lead {
		return o.route(ctx, m)
	}
	if m.Delivery == "" {
		current, err := o.settings()
		if err != nil {
			return err
		}
		m.Delivery = current.BusySend
	}
	return o.commit(func() error {
		accepted, err := o.services.Store.Accepted(ctx, o.record.ID, m.ID)
		if err == nil && !accepted && !o.takesMessages() {
			return api.RecipientGone.With(api.Args{Name: o.record.Name})
		} else if err == nil && !accepted {
			o.ledger.Add(store.Message{ID: m.ID, To: api.Lead, Text: m.Text, Extras: m.Extras, Delivery: m.Delivery, Mode: m.Mode})
			if m.Extras != nil {
				o.addCard(m, nil)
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

// Edit changes a message that is still in Kaiwu's hands.
func (o *Outbox) Edit(edit api.QueueEdit) error {
	pending, err := o.View().FindPending(edit.Message)
	if err != nil {
		return err
	}
	edit.Message = pending.ID
	if run := o.runs.Find(pending.To); run != nil {
		return o.runs.edit(run, edit)
	}
	return o.commit(func() error {
		o.cards.followEdit(edit)
		return o.ledger.Edit(edit)
	})
}

// followDepartures brings the conversation in step with the messages that have left the ledger.
func (o *Outbox) followDepartures() {
	for _, gone := range o.ledger.Departures() {
		switch {
		case gone.PulledBack:
			o.notify(api.NoticePulledBack.With(api.Args{Detail: gone.Text}))
		case gone.Agent != "":
			o.cards.setLeg(gone.ID, api.LegReceived, nil)
		case gone.Altered && o.cards.find(gone.ID) == nil:
			o.addCard(api.Message{ID: gone.ID, Text: gone.Text}, nil) // so that it shows as it was sent
		}
	}
}
