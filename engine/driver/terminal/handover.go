package terminal

import (
	"slices"
	"time"

	"kaiwu/engine/driver"
)

// These are the steps by which a write to the box tells of a message's way. All run under the lock.

// submitting is called just before the submit keys. unseen says that part of the box is out of sight.
func (c *claude) submitting(message driver.Message, text string, keys uint64, unseen bool) {
	f := newFlight(message, text)
	f.keys, f.unseen, f.armed, f.steered = keys, unseen, true, c.busy()
	c.flights.add(f)
}

func (c *claude) flightOf(message driver.Message) *flight {
	return c.flights.first(func(f *flight) bool { return f.id == message.ID })
}

// withdraw is called when the submit keys are certain to have done nothing.
func (c *claude) withdraw(message driver.Message) { c.flights.drop(c.flightOf(message)) }

// submitted is called when the box has let go of the message.
func (c *claude) submitted(message driver.Message) {
	if f := c.flightOf(message); f != nil {
		f.submitted = time.Now()
	}
}

func (c *claude) hookHasSeen(message driver.Message) bool {
	f := c.flightOf(message)
	return f == nil || !f.armed
}

// beginRecall returns what Claude's queue would put into the box, or nothing unless all of that is Kaiwu's.
func (c *claude) beginRecall() (text string) {
	c.readTranscript()
	for _, f := range c.flights.list {
		if f.enqueued && len(c.flights.theirs) == 0 {
			f.recalled, text = true, text+f.text+"\n"
		}
	}
	return text
}

func (c *claude) recallIsRecorded() bool {
	return !slices.ContainsFunc(c.flights.list, func(f *flight) bool { return f.recalled })
}

func (c *claude) endRecall() {
	for _, f := range c.flights.list {
		f.recalled = false
	}
}

func (c *claude) adoptMessages(adoption driver.Adoption) {
	for _, message := range adoption.OnTheirWay {
		c.flights.adopt(message, c.handle.Started)
	}
}

// settleAtExit is called once Claude has gone and its last records have been read.
func (c *claude) settleAtExit() {
	c.flights.returnUnrun()
	c.tellReceipts()
}

// wouldOvertake reports whether the message, written now, could run before an earlier one.
func (c *claude) wouldOvertake(driver.Message) bool { return c.mayOvertake() }
