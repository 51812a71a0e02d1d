package session

import (
	"slices"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/store"
)

// Claude keeps no record with the lead of what goes to somebody else, so Kaiwu keeps a card for each such message.
// The list and its cards are replaced, never changed in place: the log shares them.

func (s *Session) card(id string) *store.Card {
	if i := slices.IndexFunc(s.cards, func(card *store.Card) bool { return card.Entry.ID == id }); i >= 0 {
		return s.cards[i]
	}
	return nil
}

// addCard takes no route for a message to the lead. That card is no row of its own: it has the words and extras for Claude's row, as they were sent.
func (s *Session) addCard(m api.Message, route *api.Route) {
	entry := api.Entry{ID: m.ID, Kind: api.UserEntry, Text: m.Text, Extras: m.Extras, Time: time.Now().Round(0)}
	if route != nil {
		entry.Kind, entry.To, entry.Route = api.RoutedEntry, route.To, route
	}
	s.cards = append(slices.Clip(s.cards), &store.Card{Conversation: s.record.Conversation, Entry: entry})
}

// changeCards replaces each card for which change returns true.
func (s *Session) changeCards(change func(*store.Card) bool) {
	for i, card := range s.cards {
		if changed := *card; change(&changed) {
			s.cards = slices.Clone(s.cards)
			s.cards[i] = &changed
		}
	}
}

func legOf(card *store.Card, message string) int {
	if card.Entry.Route == nil {
		return -1
	}
	return slices.IndexFunc(card.Entry.Route.Legs, func(leg api.Leg) bool { return leg.Message == message })
}

func (s *Session) setLeg(message string, state api.LegState, problem *api.Problem) {
	s.changeCards(func(card *store.Card) bool {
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
func (s *Session) followPending(id string, state api.MessageState, problem *api.Problem) {
	if state == api.Undelivered {
		s.setLeg(id, api.LegFailed, problem)
	} else {
		s.setLeg(id, api.LegSent, problem)
	}
}

// followEdit keeps a card true to a change of its message.
func (s *Session) followEdit(edit api.QueueEdit) {
	switch id := edit.Message; edit.Action {
	case api.Discard:
		s.setLeg(id, api.LegFailed, api.MessageDiscarded.Err())
	case api.EditText:
		s.changeCards(func(card *store.Card) bool {
			card.Entry.Text = edit.Text
			return card.Entry.ID == id
		})
	}
}

// moveCards puts the cards of one conversation into another. The empty one stands for whichever comes next.
func (s *Session) moveCards(from, to string) {
	s.changeCards(func(card *store.Card) bool {
		moves := card.Conversation == from && from != to
		card.Conversation = to
		return moves
	})
}

func (s *Session) unsavedCards() []*store.Card {
	var unsaved []*store.Card
	for i, card := range s.cards {
		if i >= len(s.savedCards) || s.savedCards[i] != card {
			unsaved = append(unsaved, card)
		}
	}
	return unsaved
}

// ownRows returns the notices and cards of the present conversation, oldest first.
func (s *Session) ownRows() []api.Entry {
	rows := slices.Clone(s.record.Notices)
	for _, card := range s.cards {
		if card.Conversation == s.record.Conversation || card.Entry.Kind == api.UserEntry {
			rows = append(rows, card.Entry)
		}
	}
	slices.SortStableFunc(rows, func(a, b api.Entry) int { return a.Time.Compare(b.Time) })
	return rows
}
