package session

import (
	"slices"

	"kaiwu/engine/api"
	"kaiwu/engine/store"
)

// cards are Kaiwu's own rows for messages. The lead's transcript has no record of what goes to a teammate or a run,
// and no place for a message's attachments. The list and its cards are replaced, never changed in place: the log shares them.
type cards struct{ list, saved []*store.Card }

func (c *cards) find(id string) *store.Card {
	if i := slices.IndexFunc(c.list, func(card *store.Card) bool { return card.Entry.ID == id }); i >= 0 {
		return c.list[i]
	}
	return nil
}

// change replaces each card for which alter returns true.
func (c *cards) change(alter func(*store.Card) bool) {
	for i, card := range c.list {
		if changed := *card; alter(&changed) {
			c.list = slices.Clone(c.list)
			c.list[i] = &changed
		}
	}
}

func legOf(card *store.Card, message string) int {
	if card.Entry.Route == nil {
		return -1
	}
	return slices.IndexFunc(card.Entry.Route.Legs, func(leg api.Leg) bool { return leg.Message == message })
}

func (c *cards) setLeg(message string, state api.LegState, problem *api.Problem) {
	c.change(func(card *store.Card) bool {
		i := legOf(card, message)
		if i < 0 || (card.Entry.Route.Legs[i].State == state && card.Entry.Route.Legs[i].Problem == problem) {
			return false
		}
		route := *card.Entry.Route
		route.Legs = slices.Clone(route.Legs)
		route.Legs[i].State, route.Legs[i].Problem = state, problem
		card.Entry.Route = &route
		return true
	})
}

// followPending keeps a leg in step with its message, for as long as that is pending.
func (c *cards) followPending(id string, state api.MessageState, problem *api.Problem) {
	if state == api.Undelivered {
		c.setLeg(id, api.LegFailed, problem)
	} else {
		c.setLeg(id, api.LegSent, problem)
	}
}

// followEdit keeps a card true to a change of its message.
func (c *cards) followEdit(edit api.QueueEdit) {
	switch id := edit.Message; edit.Action {
	case api.Discard:
		c.setLeg(id, api.LegFailed, api.MessageDiscarded.Err())
	case api.EditText:
		c.change(func(card *store.Card) bool {
			card.Entry.Text = edit.Text
			return card.Entry.ID == id
		})
	}
}

// move puts the cards of one conversation into another. The empty one stands for whichever comes next.
func (c *cards) move(from, to string) {
	c.change(func(card *store.Card) bool {
		moves := card.Conversation == from && from != to
		card.Conversation = to
		return moves
	})
}

func (c *cards) unsaved() []*store.Card {
	var unsaved []*store.Card
	for i, card := range c.list {
		if i >= len(c.saved) || c.saved[i] != card {
			unsaved = append(unsaved, card)
		}
	}
	return unsaved
}
