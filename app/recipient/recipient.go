// Package recipient decides whom one open view's composer addresses. It never moves written text to somebody else.
package recipient

import (
	"slices"

	"kaiwu/engine/api"
)

var lead = api.Recipient{ID: api.Lead, Kind: api.Lead}

// Choice belongs to one open view. A view that is opened again makes a new one.
type Choice struct {
	subject string
	live    []api.Recipient
	current api.Recipient
	byHand  bool
	begun   bool
}

// For returns the choice of a view that is about one recipient, or with "" about none in particular.
func For(subject string) *Choice { return &Choice{subject: subject, current: lead} }

// Of returns the id that an agent has while it is a recipient.
func Of(agent api.Agent) string {
	if agent.Kind == api.TeammateAgent {
		return agent.Name
	}
	return agent.ID
}

// Update takes the engine's list of who can be addressed now. The view's subject is
// selected once it is listed, but not under the hands of a user who is writing to another.
func (c *Choice) Update(live []api.Recipient, writing bool) {
	c.live = live
	if subject, listed := c.find(c.subject); listed && !c.byHand && (!writing || !c.begun) {
		c.current = subject
	}
	c.begun = true
}

// Pick is the user's own choice, which holds while the view is open. It may have left the list since it was offered.
func (c *Choice) Pick(recipient api.Recipient) { c.current, c.byHand = recipient, true }

// Current returns who is selected.
func (c *Choice) Current() api.Recipient { return c.current }

// Gone reports that Current can no longer be addressed. Nothing may be sent until it is back or the user picks another.
func (c *Choice) Gone() bool {
	_, listed := c.find(c.current.ID)
	return !listed && c.current.ID != api.Lead
}

// Offered returns whom the user can choose from. It is empty when the composer is an ordinary one.
func (c *Choice) Offered() []api.Recipient {
	if len(c.live) <= 1 && !c.Gone() {
		return nil
	}
	return c.live
}

// Astray reports that the view is about somebody who cannot be addressed, and that the user has not chosen who is instead.
func (c *Choice) Astray() bool { return c.subject != "" && c.current.ID != c.subject && !c.byHand }

// Deliveries returns the ways in which a message can reach Current while it is busy.
func (c *Choice) Deliveries() []api.Delivery {
	switch c.current.Kind {
	case api.Lead:
		return api.Deliveries
	case string(api.RunAgent):
		return []api.Delivery{api.Steer, api.Interrupting}
	}
	return nil
}

func (c *Choice) find(id string) (api.Recipient, bool) {
	if at := slices.IndexFunc(c.live, func(r api.Recipient) bool { return r.ID == id }); at >= 0 {
		return c.live[at], true
	}
	return api.Recipient{}, false
}
