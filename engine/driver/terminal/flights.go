package terminal

import (
	"slices"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/hooks"
	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/claude/status"
	"kaiwu/engine/claude/transcript"
	"kaiwu/engine/driver"
)

const (
	// acceptPatience is how long the next message waits for a sign that Claude took this one.
	acceptPatience = 3 * time.Second
	// A message is unconfirmed when it has no record this long after it was submitted,
	// and, if Claude did take it, Claude has been idle for idlePatience.
	recordPatience = 10 * time.Second
	idlePatience   = 3 * time.Second
)

// flight is a message between its submit keys and Claude's record of it.
type flight struct {
	id, conversation string
	text             string
	outline          prompt.Outline
	command          string // its leading /name
	teammate         string
	began, submitted time.Time

	// keys is the count of the user's keys when it was submitted, and unseen says that part of the box was out of sight.
	keys   uint64
	unseen bool
	// armed is true until the prompt hook has checked it.
	armed bool
	// accepted: Claude has shown some sign of it. enqueued: it recorded putting it in its queue.
	accepted, enqueued bool
	// queued and lost are what the session has been told.
	queued, lost bool
	// steered: it was submitted during a turn. left: the box has been seen without it since.
	steered, left bool
	// doubtful: since it began, the prompt hook has had a prompt that is no flight's, and may be this one in other words.
	doubtful bool
	// recalled: if it comes back to the box, that is Kaiwu's doing and not the user's.
	recalled bool
}

type flights struct {
	list []*flight
	// receipts wait for the status that goes with them, or the session could look idle with nothing pending.
	receipts []driver.Receipt
	// justRefused says whether the last event was a hook's block of one of them.
	justRefused bool
	// theirs are the user's own prompts in Claude's queue.
	theirs []prompt.Outline
}

func newFlight(message driver.Message, text string) *flight {
	return &flight{
		id: message.ID, conversation: message.Conversation, teammate: message.To, text: text, outline: outlineOf(text), command: prompt.Command(text),
		began: message.Began, submitted: time.Now(),
	}
}

func (fs *flights) add(f *flight) {
	fs.list = append(slices.DeleteFunc(fs.list, func(other *flight) bool { return other.id == f.id }), f)
}

func (fs *flights) drop(f *flight) {
	fs.list = slices.DeleteFunc(fs.list, func(other *flight) bool { return other == f })
}

func (fs *flights) tell(receipt driver.Receipt) { fs.receipts = append(fs.receipts, receipt) }

func (c *claude) tellReceipts() {
	for _, receipt := range c.flights.receipts {
		c.observer.Receipt(receipt)
	}
	c.flights.receipts = nil
}

func (fs *flights) land(f *flight, fate driver.Fate, problem *api.Problem) {
	fs.drop(f)
	fs.tell(driver.Receipt{Message: f.id, Fate: fate, Problem: problem})
}

// first returns the oldest flight that matches, or nil. One that was given up comes last.
func (fs *flights) first(matches func(*flight) bool) *flight {
	for _, lost := range []bool{false, true} {
		if i := slices.IndexFunc(fs.list, func(f *flight) bool { return f.lost == lost && matches(f) }); i >= 0 {
			return fs.list[i]
		}
	}
	return nil
}

type verdict int

const (
	harmless verdict = iota
	mixed
	misplaced
)

// check compares a submitted prompt with the message that is waiting for the prompt hook.
func (fs *flights) check(text, conversation string, keys uint64) verdict {
	submitted := outlineOf(transcript.Unwrap(text))
	f := fs.first(func(f *flight) bool { return f.armed && f.outline == submitted })
	switch {
	case f != nil && f.teammate != "":
		fs.land(f, driver.Refused, api.RecipientGone.With(api.Args{Name: f.teammate}))
		return misplaced
	case f != nil && f.conversation != conversation:
		fs.land(f, driver.Returned, nil)
		return misplaced
	case f != nil:
		f.armed, f.accepted = false, true
		return harmless
	}
	// With the whole box seen and no key since, other words around ours are another prompt, not a mix.
	f = fs.first(func(f *flight) bool {
		return f.armed && !f.lost && f.command == "" && (f.unseen || f.keys != keys) && f.outline.Within(submitted)
	})
	if f == nil {
		for _, f := range fs.list {
			f.doubtful = true
		}
		return harmless
	}
	fs.land(f, driver.Refused, api.PromptMixed.Err())
	return mixed
}

// record looks for receipts in one of the transcript's events.
func (fs *flights) record(event transcript.Event, keys uint64) {
	fs.justRefused = false
	if len(fs.list) == 0 && len(fs.theirs) == 0 && event.Kind != transcript.Enqueued {
		return
	}
	outline, command := outlineOf(event.Text), prompt.Command(event.Text)
	find := func(matches func(*flight) bool) *flight {
		return fs.first(func(f *flight) bool { return !event.Time.Before(f.began.Truncate(time.Millisecond)) && matches(f) })
	}
	same := func(f *flight) bool { return f.outline == outline }
	if i := slices.Index(fs.theirs, outline); i >= 0 && event.Kind != transcript.Enqueued && find(same) == nil {
		fs.theirs = slices.Delete(fs.theirs, i, i+1)
	}
	switch event.Kind {
	case transcript.Enqueued:
		if f := find(func(f *flight) bool { return same(f) && !f.enqueued }); f != nil {
			f.armed, f.accepted, f.enqueued = false, true, true
		} else {
			fs.theirs = append(fs.theirs, outline)
		}
	case transcript.Prompted:
		if f := find(same); f != nil {
			fs.land(f, driver.Delivered, nil)
		}
	case transcript.PulledBack:
		if f := find(same); f != nil && f.recalled {
			fs.land(f, driver.Returned, nil)
		} else if f != nil {
			fs.land(f, driver.PulledBack, nil)
		}
	case transcript.Command:
		// An alias is recorded under the command's real name.
		if f := find(func(f *flight) bool {
			return same(f) || (f.command != "" && (f.command == command || (f.keys == keys && !f.enqueued)))
		}); f != nil {
			fs.land(f, driver.Delivered, nil)
		}
	case transcript.UnknownCommand:
		if f := find(func(f *flight) bool { return f.command != "" && f.command == command }); f != nil {
			fs.land(f, driver.Refused, api.UnknownCommand.With(api.Args{Value: command}))
		}
	case transcript.Blocked:
		if f := find(func(f *flight) bool {
			return !f.armed && !f.enqueued && (f.keys == keys || f.outline == outlineOf(event.Prompt))
		}); f != nil {
			fs.land(f, driver.Refused, api.PromptBlocked.With(api.Args{Detail: event.Text}))
			fs.justRefused = true
		}
	}
}

// returnUnrun is for when Claude has ended. It takes back a message that was to begin a turn and had not reached the
// prompt hook, which Claude waits for. A missing record proves nothing: even a Claude that ends in order may still ask the model.
func (fs *flights) returnUnrun() {
	for _, f := range slices.Clone(fs.list) {
		unheard := f.armed && !f.accepted && !f.steered && time.Since(f.submitted) < hooks.GuardTime
		if unheard && f.command == "" && f.teammate == "" && !f.lost && !f.doubtful {
			fs.land(f, driver.Returned, nil)
		}
	}
}

// accept notes that Claude has begun to run a command whose record comes only when it is done.
func (fs *flights) accept(command string) {
	if f := fs.first(func(f *flight) bool { return f.command == command }); f != nil {
		f.accepted = true
	}
}

// endedConversation credits a SessionEnd to a command on its way that does just that.
func (fs *flights) endedConversation(end hooks.Event) bool {
	f := fs.first(func(f *flight) bool { return end.CausedBy(f.command) && !f.lost })
	if f != nil {
		fs.land(f, driver.Delivered, nil)
	}
	return f != nil
}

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

// cameBack reports whether one of the user's hooks has sent a steer back to the box, of which Claude keeps no record.
func (c *claude) cameBack(f *flight) bool {
	if !f.steered || f.enqueued || c.view.Box == nil {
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
