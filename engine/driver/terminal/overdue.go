package terminal

import (
	"slices"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/claude/status"
	"kaiwu/engine/driver"
)

// These are the conclusions about flights that come from the screen and the time, and not from a hook or a record.

const (
	// acceptPatience is how long the next message waits for a sign that Claude took this one.
	acceptPatience = 3 * time.Second
	// A message is unconfirmed when it has no record this long after it was submitted,
	// and, if Claude did take it, Claude has been idle for idlePatience.
	recordPatience = 10 * time.Second
	idlePatience   = 3 * time.Second
)

// awaitingAcceptance keeps writes apart, so that each verdict of the prompt hook is about one message.
func (c *claude) awaitingAcceptance() bool {
	return slices.ContainsFunc(c.flights.list, func(f *flight) bool {
		return f.armed && !f.accepted && f.teammate == "" && !c.clock.past(f.submitted.Add(acceptPatience))
	})
}

// followTeammateFlight is for a message that leaves no record with the lead.
// It stays armed long after it has been reported: only a prompt hook would show that it went there after all.
func (c *claude) followTeammateFlight(f *flight) {
	if !f.lost && !c.box.writing && c.clock.overdue(f.submitted.Add(acceptPatience)) {
		f.lost = true
		c.flights.tell(driver.Receipt{Message: f.id, Fate: driver.Delivered})
	} else if f.lost && c.clock.overdue(f.submitted.Add(time.Minute)) {
		c.flights.drop(f)
	}
}

func (fs *flights) notePaste(text prompt.Outline) {
	const shortestRow = 20
	for _, f := range fs.list {
		f.twinned = f.twinned || text[max(0, len(text)-shortestRow):].Ends(f.outline)
	}
}

// cameBack reports whether one of the user's hooks has sent a steer back to the box, of which Claude keeps no record.
func (c *claude) cameBack(f *flight) bool {
	if !f.steered || f.enqueued || f.twinned || c.view.Box == nil {
		return false
	}
	inBox := shows(*c.view.Box, f.outline)
	f.left = f.left || !inBox
	return inBox && f.accepted && !c.box.writing && f.keys == c.frame.Keys && (f.left || c.clock.overdue(f.submitted.Add(acceptPatience)))
}

// followFlights draws what conclusions the screen and the time allow.
func (c *claude) followFlights() {
	working := c.busy() || c.files.status.Activity == status.Waiting
	if working {
		c.turn.lastBusy = c.clock.now
	} else if c.clock.now.Sub(c.turn.lastBusy) > idlePatience {
		c.flights.theirs = nil // whatever became of them, they are not queued
	}
	for _, f := range slices.Clone(c.flights.list) {
		switch {
		case f.enqueued && !f.queued && c.view.Queued:
			f.queued, f.lost = true, false
			c.flights.tell(driver.Receipt{Message: f.id, Fate: driver.Queued})
		case f.teammate != "":
			c.followTeammateFlight(f)
		case c.cameBack(f):
			c.flights.land(f, driver.Refused, api.PromptBlocked.Err())
			c.box.littered = true
		case f.lost || (f.accepted && working):
		case f.command != "" && !f.enqueued && f.keys == c.frame.Keys && c.files.status.InCommand():
			c.flights.land(f, driver.Delivered, nil) // its record comes only when its screen closes
		case c.clock.overdue(f.submitted.Add(recordPatience)) && (!f.accepted || c.clock.overdue(c.turn.lastBusy.Add(idlePatience))):
			f.lost = true
			c.flights.tell(driver.Receipt{Message: f.id, Fate: driver.Lost, Problem: api.NoReceipt.Err()})
		}
	}
}
