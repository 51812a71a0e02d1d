package terminal

import (
	"time"

	"kaiwu/engine/deadline"
)

// clock lets conclusions depend on time without polling: it rings at the earliest moment that was asked about.
type clock struct {
	ring  func()
	now   time.Time
	asked deadline.Clock
	alarm deadline.Alarm
}

func (c *clock) begin() {
	c.now = time.Now()
	c.asked.Begin(c.now)
}

func (c *clock) past(moment time.Time) bool    { return c.asked.Past(moment) }
func (c *clock) overdue(moment time.Time) bool { return c.asked.Overdue(moment) }
func (c *clock) wind()                         { c.alarm.Set(c.asked.Next(), c.ring) }
