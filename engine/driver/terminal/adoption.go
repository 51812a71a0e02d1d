package terminal

import (
	"fmt"
	"slices"
	"time"

	"kaiwu/engine/claude/status"
	"kaiwu/engine/driver"
)

// The relay keeps a mark that is set in the same step as a write. It tells a new engine how far the last one came.
const markFormat = "%d %t"

// mark says that all attempts begun by then were submitted, and whether Claude's queue was taken back after that.
func mark(submittedUpTo time.Time, tookBack bool) string {
	return fmt.Sprintf(markFormat, submittedUpTo.UnixNano(), tookBack)
}

func (fs *flights) adopt(message driver.Message, processStarted time.Time) {
	if message.Began.After(processStarted) { // else it was for an earlier Claude, and stays unconfirmed
		f := newFlight(message, textOf(message))
		f.accepted = true
		fs.add(f)
	}
}

// readMark returns the zero time for a relay that has had no submit.
func readMark(mark string) (submittedUpTo time.Time, tookBack bool) {
	var nanos int64
	if _, err := fmt.Sscanf(mark, markFormat, &nanos, &tookBack); err != nil {
		return time.Time{}, false
	}
	return time.Unix(0, nanos), tookBack
}

// settleAdopted returns the message that the last engine did not get to submit. The relay has taken its text back out.
func (fs *flights) settleAdopted(mark string) (returned []*flight) {
	submittedUpTo, tookBack := readMark(mark)
	for _, f := range slices.Clone(fs.list) {
		f.recalled = tookBack
		if f.began.After(submittedUpTo) {
			fs.land(f, driver.Returned, nil)
			returned = append(returned, f)
		}
	}
	return returned
}

// catchUp settles what happened while no engine was listening.
func (c *claude) catchUp() {
	for _, f := range c.flights.settleAdopted(c.frame.Mark) {
		// A dialog may have kept the relay from taking it out. With no key since, what is left of it is not the user's.
		if c.frame.LastKey.Before(f.began) {
			c.box.claim(c.frame.Keys, probe, probe+probe)
			c.box.unsubmitted = f.outline
		}
	}
	now := c.files.status
	if c.conversation != "" {
		c.openConversation(c.conversation, c.transcriptPath)
	}
	if now.Conversation != "" {
		c.openConversation(now.Conversation, "")
	}
	// Claude writes its status file once it is past the dialogs that keep the hooks silent.
	c.hooksHeard = c.conversation != ""
	c.ready = c.hooksHeard
	if now.Activity != status.Idle && c.ready {
		c.tools.assumeUndecided()
	}
}
