// Package recipient keeps track of whom one open view's composer addresses. It never moves written text to somebody else.
package recipient

import (
	"slices"

	"kaiwu/engine/api"
)

var lead = api.Recipient{ID: api.Lead, Kind: api.Lead}

// Choice belongs to one open view. A view that is opened again makes a new one.
type Choice struct {
	// agent is the id of the agent that the view is about, and subject the recipient id that it last had.
	agent, subject string

	live    []api.Recipient
	current api.Recipient
	byHand  bool
	begun   bool
}

// For returns the choice of a view that is about one agent. The main view passes the zero Agent.
func For(agent api.Agent) *Choice {
	return &Choice{agent: agent.ID, subject: agent.Recipient, current: lead}
}

// Update takes the engine's list of who can be addressed now. The view's agent is
// selected once it is listed, unless the user is already writing to somebody else.
func (c *Choice) Update(session api.Session, writing bool) {
	c.live = session.Recipients
	for _, agent := range session.Agents {
		if agent.ID == c.agent && agent.Recipient != "" {
			c.subject = agent.Recipient
		}
	}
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
func (c *Choice) Astray() bool { return c.agent != "" && c.current.ID != c.subject && !c.byHand }

func (c *Choice) find(id string) (api.Recipient, bool) {
	if at := slices.IndexFunc(c.live, func(r api.Recipient) bool { return r.ID == id }); at >= 0 {
		return c.live[at], true
	}
	return api.Recipient{}, false
}
