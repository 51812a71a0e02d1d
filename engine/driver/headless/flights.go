package headless

import (
	"cmp"
	"slices"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/claude/stream"
	"kaiwu/engine/claude/transcript"
	"kaiwu/engine/driver"
	"kaiwu/hosts/tether"
)

// Flight is a message between Kaiwu's hands and Claude's record of it.
type Flight struct {
	Message string
	// Text is what Claude gets, and Command its leading /name.
	Text, Command string
	// ID is what Claude calls it in its output, where the runtime chooses that.
	ID string
	// Started is true once Claude has begun to run it.
	Started bool

	outline              prompt.Outline
	began, twinDelivered time.Time
	// behind: it was sent during a turn. queued: Claude's output has said that it waits. enqueued: the transcript has.
	behind, queued, enqueued bool
	lost                     bool
	// doubtful: since it began, Claude has recorded a prompt that is no flight's, and may be this one in other words.
	doubtful bool
}

// NewFlight prepares a message. It can be called anywhere.
func NewFlight(message driver.Message) *Flight {
	if message.To != "" {
		message.Text = transcript.Relay(message.To, message.Text)
	}
	text := stream.Prepare(transcript.WithExtras(message.ID, message.Text, message.Extras), message.Literal)
	return &Flight{
		Message: message.ID, Text: text, Command: prompt.Command(text), outline: prompt.OutlineOf(text),
		began: message.Began.Truncate(time.Millisecond), twinDelivered: message.TwinDelivered,
	}
}

// Rewinds reports whether the message is /rewind, which Claude has only in its terminal.
func (f *Flight) Rewinds() bool { return f.Command == "/rewind" }

// TakeOff is called before Claude gets the message. It fails if Claude is ending.
func (c *Claude) TakeOff(f *Flight) error {
	if c.ending {
		return driver.ErrNotNow
	}
	f.behind = c.InTurn() || c.anyFlight(func(f *Flight) bool { return !f.lost })
	c.flights = append(slices.DeleteFunc(c.flights, func(other *Flight) bool { return other.Message == f.Message }), f)
	return nil
}

// Flights returns the messages that wait for a receipt, oldest first.
func (c *Claude) Flights() []*Flight {
	return slices.DeleteFunc(slices.Clone(c.flights), func(f *Flight) bool { return f.lost })
}

// Land gives a message its last receipt, unless it has had one.
func (c *Claude) Land(f *Flight, fate driver.Fate, problem *api.Problem) {
	if i := slices.Index(c.flights, f); i >= 0 {
		c.flights = slices.Delete(c.flights, i, i+1)
		c.Observer.Receipt(driver.Receipt{Message: f.Message, Fate: fate, Problem: problem})
	}
}

func (c *Claude) anyFlight(matches func(*Flight) bool) bool {
	return slices.ContainsFunc(c.flights, matches)
}

// firstFlight returns the oldest one that matches, or nil. One that was given up comes last.
func (c *Claude) firstFlight(matches func(*Flight) bool) *Flight {
	for _, f := range append(c.Flights(), c.flights...) {
		if matches(f) {
			return f
		}
	}
	return nil
}

func (c *Claude) acknowledge(event stream.Event) {
	c.acknowledges = true
	switch f := c.firstFlight(func(f *Flight) bool { return f.ID == event.ID }); {
	case f == nil:
	case event.Kind == stream.Started:
		f.Started = true
	default:
		f.queued = true
		c.tellQueued(f)
	}
}

func (c *Claude) tellQueued(f *Flight) {
	if f.behind && !f.Started {
		c.Observer.Receipt(driver.Receipt{Message: f.Message, Fate: driver.Queued})
	}
}

// findReceipt goes by the transcript, because the output also says "started" of a message that a hook then stops.
func (c *Claude) findReceipt(event transcript.Event) {
	recent := func(f *Flight) bool { return !event.Time.Before(f.began) }
	if !c.anyFlight(recent) {
		return
	}
	withText := func(text string) func(*Flight) bool {
		outline := prompt.OutlineOf(text)
		return func(f *Flight) bool { return recent(f) && f.outline == outline && !event.Time.Before(f.twinDelivered) }
	}
	switch event.Kind {
	case transcript.Enqueued:
		// The record has no text for a message that came as blocks, but Claude queues them in order.
		if f := c.firstFlight(func(f *Flight) bool { return recent(f) && !f.enqueued }); f != nil {
			f.enqueued = true
			c.tellQueued(f) // 2.1.200 says so nowhere else
		}
	case transcript.Prompted:
		match := c.firstFlight(withText(event.Text))
		for _, f := range c.flights {
			f.doubtful = f.doubtful || (match == nil && recent(f))
		}
		c.Land(match, driver.Delivered, nil)
	case transcript.Command:
		// A name such as /审查 looks like plain text until Claude runs it. An alias is recorded under the command's real name.
		alias := func(f *Flight) bool { return recent(f) && f.Command != "" && (f.Started || !f.queued) }
		c.Land(cmp.Or(c.firstFlight(withText(event.Text)), c.firstFlight(alias)), driver.Delivered, nil)
	case transcript.Blocked:
		blocked := api.PromptBlocked.With(api.Args{Detail: event.Text})
		if f := c.firstFlight(withText(event.Prompt)); f != nil {
			c.Land(f, driver.Refused, blocked)
			return
		}
		// Messages that waited together are stopped together.
		for _, f := range c.Flights() {
			if recent(f) && f.Started && f.outline.Within(prompt.OutlineOf(event.Prompt)) {
				c.Land(f, driver.Refused, blocked)
			}
		}
	}
}

// returnUnrun is for when Claude has ended. It takes back the messages that are certain not to have run.
func (c *Claude) returnUnrun() {
	whole := c.record.reader != nil && c.record.reader.Closed()
	ended := tether.EndedInOrder(c.lockFile())
	for _, f := range c.Flights() {
		unrecorded := whole && (f.enqueued || ended.After(f.began)) && f.Command == "" && !f.doubtful && !c.workedOffRecord(f.began)
		if unrecorded || (c.acknowledges && !f.Started) {
			c.Land(f, driver.Returned, nil)
		} else if f.Command != "" {
			whole = false // after one such as /clear, the later messages are in another transcript
		}
	}
}

func (c *Claude) settleFlights() {
	for _, f := range c.Flights() {
		if f.Command != "" && f.Started && !c.ending {
			c.Land(f, driver.Delivered, nil) // some commands leave only their output
			continue
		}
		f.lost = true
		c.Observer.Receipt(driver.Receipt{Message: f.Message, Fate: driver.Lost, Problem: api.NoReceipt.Err()})
	}
}
