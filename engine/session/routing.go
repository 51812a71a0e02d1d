package session

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"kaiwu/engine/api"
	"kaiwu/engine/store"
)

// recipients works out who can be sent to from what is live now.
func (o *Outbox) recipients() []api.Recipient {
	recipients := []api.Recipient{{ID: api.Lead, Kind: api.Lead}}
	teammates := o.current.Load().teammates()
	for _, teammate := range teammates {
		recipients = append(recipients, api.Recipient{ID: recipientID(teammate), Kind: string(api.TeammateAgent), Name: teammate.Name})
	}
	if len(teammates) > 0 {
		recipients = append(recipients, api.Recipient{ID: api.Broadcast, Kind: api.Broadcast, Name: o.teamName(teammates)})
	}
	return recipients
}

// recipientID is a teammate's name, unless that means somebody else.
func recipientID(teammate api.Agent) string {
	if teammate.Name == api.Lead || teammate.Name == api.Broadcast {
		return teammate.ID
	}
	return teammate.Name
}

func (o *Outbox) teamName(teammates []api.Agent) string {
	return cmp.Or(teammates[0].Team, o.record.Name)
}

// route accepts a message for somebody other than the lead, and makes its card.
func (o *Outbox) route(ctx context.Context, m api.Message) error {
	if run := o.runs.Find(m.To); run != nil {
		return o.runs.send(ctx, run, m)
	}
	return o.commit(func() error {
		if o.cards.find(m.ID) != nil {
			return nil
		}
		teammates, err := o.addressees(m.To)
		if err != nil {
			return err
		}
		if m.Mode != "" || m.Extras != nil {
			return api.OnlyForLead.Err()
		}
		route := api.Route{To: m.To, Name: teammates[0].Name}
		if m.To == api.Broadcast {
			route.Name = o.teamName(teammates)
		}
		// Claude has no broadcast, so each gets a message of its own.
		for _, teammate := range teammates {
			id := m.ID
			if m.To == api.Broadcast {
				id += "-" + teammate.Name
			}
			o.ledger.Add(store.Message{ID: id, To: teammate.Name, Agent: teammate.ID, Text: m.Text, Delivery: api.Steer})
			route.Legs = append(route.Legs, api.Leg{To: recipientID(teammate), Name: teammate.Name, Message: id, State: api.LegSent})
		}
		o.addCard(m, &route)
		return nil
	})
}

func (o *Outbox) addressees(to string) ([]api.Agent, error) {
	teammates := o.current.Load().teammates()
	if to == api.Broadcast && len(teammates) == 0 {
		return nil, api.NoTeammates.Err()
	} else if to == api.Broadcast {
		return teammates, nil
	}
	if i := slices.IndexFunc(teammates, func(agent api.Agent) bool { return recipientID(agent) == to || agent.ID == to }); i >= 0 {
		return teammates[i : i+1], nil
	}
	view := o.View()
	agent, err := view.FindAgent(to)
	switch {
	case err == nil && agent.Kind == api.TeammateAgent && !agent.State.Active():
		return nil, api.RecipientGone.With(api.Args{Name: agent.Name})
	case err == nil:
		return nil, api.RecipientReadOnly.With(api.Args{Name: agent.Name})
	}
	var choices []string
	for _, recipient := range view.Recipients {
		choices = append(choices, recipient.ID)
	}
	return nil, api.UnknownRecipient.With(api.Args{Value: to, Choices: strings.Join(choices, ", ")})
}
