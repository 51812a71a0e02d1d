package terminal

import (
	"slices"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/hooks"
	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/claude/transcript"
	"kaiwu/engine/driver"
)

// flight is a message between its submit keys and Claude's record of it.
type flight struct {
	id, conversation string
	text             string
	outline          prompt.Outline
	command          string // its leading /name
	teammate         string
	began, submitted time.Time
	twinDelivered    time.Time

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
	// twinned: Kaiwu has since pasted a text that ends alike, so the box cannot show that this one came back.
	twinned bool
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
		began: message.Began, submitted: time.Now(), twinDelivered: message.TwinDelivered,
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
		if f := find(func(f *flight) bool { return same(f) && !event.Time.Before(f.twinDelivered) }); f != nil {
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
		// Not since submitted: after a stall of the engine, that is later than the keys.
		unheard := f.armed && !f.accepted && !f.steered && time.Since(f.began) < hooks.GuardTime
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
