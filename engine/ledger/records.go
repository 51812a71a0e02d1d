package ledger

import (
	"slices"
	"strings"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/evidence"
	"kaiwu/engine/store"
)

// queuedPrompt is one that the user has put into Claude's queue.
type queuedPrompt struct {
	record string
	words  evidence.Words
	at     time.Time
}

// record draws the conclusions from one of Claude's records. Reading a record a second time changes nothing.
func (l *Ledger) record(r evidence.Record) {
	mayClaim := l.mayClaim(r)
	open := func(m *message) bool { return mayClaim(m) && m.attempt.stage != passedOn }
	seen := sighting{r.Name, r.Words, r.Keys}
	switch r.Kind {
	case evidence.Received:
		if m := l.first(open, func(m *message) bool { return m.attempt.stage == handed }); m != nil {
			m.attempt.receive()
		}
	case evidence.Enqueued:
		l.enqueued(r, l.recognise(seen, func(m *message) bool { return open(m) && m.attempt.stage < enqueued }))
	case evidence.PulledBack:
		l.pulledBack(r, l.unlessTheirs(r, l.recognise(seen, open)))
	case evidence.Ran:
		l.ran(r, l.unlessTheirs(r, l.recognise(seen, open)))
	case evidence.CommandRan:
		// A name such as /审查 looks like plain text until Claude runs it, so the words come before the command's name.
		l.ran(r, l.unlessTheirs(r, l.first(open, seen.sameName, seen.sameWords, isCommand(r.Command), mayRunNow(r.Keys))))
	case evidence.UnknownCommand:
		l.refuse(r, l.unlessTheirs(r, l.first(open, isCommand(r.Command))), api.UnknownCommand.With(api.Args{Value: r.Command}))
	case evidence.Blocked:
		l.blocked(r, seen, func(m *message) bool { return open(m) && !m.attempt.awaitsHook() })
	case evidence.Told, evidence.ToldAmongOthers:
		l.told(r, func(m *message) bool { return mayClaim(m) && m.Agent == r.Agent })
	}
}

func isCommand(name string) test {
	return func(m *message) bool { return name != "" && m.attempt.given.Command == name }
}

// mayRunNow is for a command whose name Claude does not give. It has to be the message's if the user has pressed no key since.
func mayRunNow(keys uint64) test {
	return func(m *message) bool {
		return m.withClaude() && m.attempt.given.Command != "" && m.attempt.given.Keys == keys && m.attempt.stage != enqueued
	}
}

// enqueued stores no claim: the next engine reads the record again, to learn how far the message has come.
func (l *Ledger) enqueued(r evidence.Record, m *message) {
	known := slices.ContainsFunc(l.claude.theirs, func(theirs queuedPrompt) bool { return theirs.record == r.ID })
	switch {
	case m != nil:
		l.claims.Add(store.Claim{Record: r.ID, Message: m.ID})
		m.attempt.stage, m.attempt.given.InTurn = enqueued, true
	case !known && !r.Machine && l.claims.Owner(r.ID) == "":
		l.claude.theirs = append(l.claude.theirs, queuedPrompt{r.ID, r.Words, r.Time})
	}
}

// unlessTheirs returns m, the message that fits a record, unless the user had queued the same words before it.
func (l *Ledger) unlessTheirs(r evidence.Record, m *message) *message {
	i := slices.IndexFunc(l.claude.theirs, func(theirs queuedPrompt) bool { return theirs.words == r.Words })
	if i < 0 || m != nil && !l.claude.theirs[i].at.Before(m.Began) {
		return m
	}
	l.claude.theirs = slices.Delete(slices.Clone(l.claude.theirs), i, i+1)
	return nil
}

func (l *Ledger) ran(r evidence.Record, m *message) {
	l.claude.prompted = true
	switch {
	case m != nil && m.forTeammate():
		l.claim(r.ID, m)
		m.attempt.stage = passedOn
	case m != nil:
		l.claim(r.ID, m)
		l.depart(m, Departure{Altered: strings.TrimSpace(r.Text) != strings.TrimSpace(m.attempt.given.Text)})
	case r.Kind == evidence.Ran:
		for _, other := range l.oldestFirst(l.mayClaim(r)) {
			other.attempt.doubtful = true
		}
	}
}

func (l *Ledger) pulledBack(r evidence.Record, m *message) {
	if m == nil || !m.mayRun() {
		return
	}
	l.claim(r.ID, m)
	if m.Recalled {
		m.takeBack()
	} else {
		l.depart(m, Departure{PulledBack: true})
	}
}

func (l *Ledger) refuse(r evidence.Record, m *message, problem *api.Problem) {
	if m != nil && m.mayRun() {
		l.claim(r.ID, m)
		m.fail(problem)
	}
}

func (l *Ledger) blocked(r evidence.Record, seen sighting, eligible test) {
	problem := api.PromptBlocked.With(api.Args{Detail: r.Text})
	// A hook can keep Claude from repeating the prompt.
	unnamed := func(m *message) bool {
		return r.Words == "" && m.withClaude() && m.attempt.stage != enqueued && m.attempt.given.Keys == r.Keys
	}
	if m := l.unlessTheirs(r, l.first(eligible, seen.sameWords, unnamed)); m != nil {
		l.refuse(r, m, problem)
		return
	}
	// Messages that waited together are stopped together.
	for _, m := range l.oldestFirst(eligible) {
		if m.attempt.stage == started && contains(r.Words, m.attempt.given.Words) {
			l.refuse(r, m, problem)
		}
	}
}

// told is the receipt of a message for a teammate.
func (l *Ledger) told(r evidence.Record, eligible test) {
	m := l.first(eligible,
		func(m *message) bool { return m.attempt.given.Passed == r.Words },
		func(m *message) bool {
			return r.Kind == evidence.ToldAmongOthers && contains(r.Words, m.attempt.given.Passed)
		})
	if m != nil {
		l.claim(r.ID, m)
		l.depart(m, Departure{})
	}
}
