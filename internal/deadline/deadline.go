// Package deadline lets conclusions depend on time without polling, and without reading the clock themselves.
package deadline

import "time"

const (
	// stalledAfter is how late a round has to be to show that the engine was stopped or the machine asleep.
	stalledAfter = time.Second
	// catchUpTime is what the engine then gets to read what happened meanwhile, before anything is given up.
	catchUpTime = 3 * time.Second
)

// Clock answers questions about one moment, and remembers when the first of its answers will change.
type Clock struct{ now, next, caughtUp time.Time }

// Begin starts a round of questions.
func (c *Clock) Begin(now time.Time) {
	if !c.next.IsZero() && now.Sub(c.next) > stalledAfter {
		c.caughtUp = now.Add(catchUpTime)
	}
	c.now, c.next = now, time.Time{}
}

// Now is the moment of this round.
func (c *Clock) Now() time.Time { return c.now }

// Next is when the next round is due. It is the zero time if no answer will change.
func (c *Clock) Next() time.Time { return c.next }

// Past reports whether the moment has come.
func (c *Clock) Past(moment time.Time) bool {
	if !c.now.Before(moment) {
		return true
	}
	if c.next.IsZero() || moment.Before(c.next) {
		c.next = moment
	}
	return false
}

// Overdue is Past for a deadline at which something is given up. It allows for a stall of the engine.
func (c *Clock) Overdue(deadline time.Time) bool { return c.Past(deadline) && c.Past(c.caughtUp) }

// Alarm brings the next round about.
type Alarm struct{ timer *time.Timer }

// Set calls ring at that moment, in place of any earlier call. The zero time only cancels.
func (a *Alarm) Set(at time.Time, ring func()) {
	if a.timer != nil {
		a.timer.Stop()
	}
	if !at.IsZero() {
		a.timer = time.AfterFunc(time.Until(at), ring)
	}
}
