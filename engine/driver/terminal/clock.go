package terminal

import "time"

const (
	// stalledAfter is how late the clock has to ring to show that the engine was stopped or the machine asleep.
	stalledAfter = time.Second
	// catchUpTime is what the engine then gets to read what happened meanwhile, before any deadline counts.
	catchUpTime = 3 * time.Second
)

// clock lets conclusions depend on time without polling: it rings at the earliest moment that was asked about.
type clock struct {
	ring  func()
	timer *time.Timer

	now, next, caughtUp time.Time
}

func (c *clock) begin() {
	c.now = time.Now()
	if !c.next.IsZero() && c.now.Sub(c.next) > stalledAfter {
		c.caughtUp = c.now.Add(catchUpTime)
	}
	c.next = time.Time{}
}

// past reports whether the moment has come.
func (c *clock) past(moment time.Time) bool {
	if !c.now.Before(moment) {
		return true
	}
	if c.next.IsZero() || moment.Before(c.next) {
		c.next = moment
	}
	return false
}

// overdue is past for deadlines at which something is given up.
func (c *clock) overdue(deadline time.Time) bool { return c.past(deadline) && c.past(c.caughtUp) }

func (c *clock) wind() {
	if c.timer != nil {
		c.timer.Stop()
	}
	if !c.next.IsZero() {
		c.timer = time.AfterFunc(time.Until(c.next), c.ring)
	}
}
