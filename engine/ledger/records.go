package ledger

import (
	"slices"
	"strings"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/evidence"
	"kaiwu/engine/store"
)

// clerk enters Claude's records in the book.
type clerk struct {
	book   *book
	claude *memory
}

// queuedPrompt is one that the user has put into Claude's queue.
type queuedPrompt struct {
	record string
	words  evidence.Words
	at     time.Time
}

// enter draws the conclusions from one of Claude's records. Reading a record a second time changes nothing.
func (c clerk) enter(r evidence.Record) {
	mayClaim := c.book.mayClaim(r)
	open := func(m *message) bool { return mayClaim(m) && m.attempt.stage != passedOn }
	seen := sighting{r.Name, r.Words, r.Keys}
	switch r.Kind {
	case evidence.Received:
		if m := c.book.first(open, func(m *message) bool { return m.attempt.stage == handed }); m != nil {
			m.attempt.receive()
		}
	case evidence.Enqueued:
		c.enqueued(r, c.book.recognise(seen, func(m *message) bool { return open(m) && m.attempt.stage < enqueued }))
	case evidence.PulledBack:
		c.pulledBack(r, c.unlessTheirs(r, c.book.recognise(seen, open)))
	case evidence.Ran:
		c.ran(r, c.unlessTheirs(r, c.book.recognise(seen, open)))
	case evidence.CommandRan:
		// A name such as /审查 looks like plain text until Claude runs it, so the words come before the command's name.
		c.ran(r, c.unlessTheirs(r, c.book.first(open, seen.sameName, seen.sameWords, isCommand(r.Command), mayRunNow(r.Keys))))
	case evidence.UnknownCommand:
		c.refuse(r, c.unlessTheirs(r, c.book.first(open, isCommand(r.Command))), api.UnknownCommand.With(api.Args{Value: r.Command}))
	case evidence.Blocked:
		c.blocked(r, seen, func(m *message) bool { return open(m) && !m.attempt.awaitsHook() })
	case evidence.Told, evidence.ToldAmongOthers:
		c.told(r, func(m *message) bool { return mayClaim(m) && m.Agent == r.Agent })
	}
}

func isCommand(name string) test {
	return func(m *message) bool { return name != "" && m.attempt.given.Command == name }
}

// mayRunNow is for a command whose name Claude does not give.
// If the user has pressed no key since Kaiwu typed its command, it must be that one.
func mayRunNow(keys uint64) test {
	return func(m *message) bool {
		return m.withClaude() && m.attempt.given.Command != "" && m.attempt.given.Keys == keys && m.attempt.stage != enqueued
	}
}

// enqueued claims the record in memory only, so that the next engine reads it again and learns that the message is queued.
func (c clerk) enqueued(r evidence.Record, m *message) {
	known := slices.ContainsFunc(c.claude.theirs, func(theirs queuedPrompt) bool { return theirs.record == r.ID })
	switch {
	case m != nil:
		c.book.claims.Add(store.Claim{Record: r.ID, Message: m.ID})
		m.attempt.stage, m.attempt.given.InTurn = enqueued, true
	case !known && !r.Machine && c.book.claims.Owner(r.ID) == "":
		c.claude.theirs = append(c.claude.theirs, queuedPrompt{r.ID, r.Words, r.Time})
	}
}

// unlessTheirs returns m, the message that fits a record, unless the user had queued the same words before it.
func (c clerk) unlessTheirs(r evidence.Record, m *message) *message {
	i := slices.IndexFunc(c.claude.theirs, func(theirs queuedPrompt) bool { return theirs.words == r.Words })
	if i < 0 || m != nil && !c.claude.theirs[i].at.Before(m.Began) {
		return m
	}
	c.claude.theirs = slices.Delete(slices.Clone(c.claude.theirs), i, i+1)
	return nil
}

func (c clerk) ran(r evidence.Record, m *message) {
	c.claude.prompted = true
	switch {
	case m != nil && m.forTeammate():
		c.book.claim(r.ID, m)
		m.attempt.stage = passedOn
	case m != nil:
		c.book.claim(r.ID, m)
		c.book.depart(m, Departure{Altered: strings.TrimSpace(r.Text) != strings.TrimSpace(m.attempt.given.Text)})
	case r.Kind == evidence.Ran:
		for _, other := range c.book.oldestFirst(c.book.mayClaim(r)) {
			other.attempt.doubtful = true
		}
	}
}

func (c clerk) pulledBack(r evidence.Record, m *message) {
	if m == nil || !m.mayRun() {
		return
	}
	c.book.claim(r.ID, m)
	if m.Recalled {
		m.takeBack()
	} else {
		c.book.depart(m, Departure{PulledBack: true})
	}
}

func (c clerk) refuse(r evidence.Record, m *message, problem *api.Problem) {
	if m != nil && m.mayRun() {
		c.book.claim(r.ID, m)
		m.fail(problem)
	}
}

func (c clerk) blocked(r evidence.Record, seen sighting, eligible test) {
	problem := api.PromptBlocked.With(api.Args{Detail: r.Text})
	// A hook can keep Claude from repeating the prompt.
	unnamed := func(m *message) bool {
		return r.Words == "" && m.withClaude() && m.attempt.stage != enqueued && m.attempt.given.Keys == r.Keys
	}
	if m := c.unlessTheirs(r, c.book.first(eligible, seen.sameWords, unnamed)); m != nil {
		c.refuse(r, m, problem)
		return
	}
	// Messages that waited together are stopped together.
	for _, m := range c.book.oldestFirst(eligible) {
		if m.attempt.stage == started && contains(r.Words, m.attempt.given.Words) {
			c.refuse(r, m, problem)
		}
	}
}

// told is the receipt of a message for a teammate.
func (c clerk) told(r evidence.Record, eligible test) {
	m := c.book.first(eligible,
		func(m *message) bool { return m.attempt.given.Passed == r.Words },
		func(m *message) bool {
			return r.Kind == evidence.ToldAmongOthers && contains(r.Words, m.attempt.given.Passed)
		})
	if m != nil {
		c.book.claim(r.ID, m)
		c.book.depart(m, Departure{})
	}
}
