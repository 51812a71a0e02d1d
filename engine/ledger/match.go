package ledger

import (
	"strings"
	"time"
	"unicode"

	"kaiwu/engine/api"
	"kaiwu/engine/evidence"
)

// This is the one place where a prompt of Claude's is recognised as a message.

// sighting is a prompt as a hook or a record shows it.
type sighting struct {
	name  string
	words evidence.Words
	keys  uint64
}

// test tells whether a message fits.
type test func(*message) bool

// first tries the tests in turn, each on the eligible messages, and returns the first message that passes one.
// Claude takes its prompts in order, so the oldest attempt comes first. Those that were given up come last.
func (l *Ledger) first(eligible test, tests ...test) *message {
	candidates := l.oldestFirst(func(m *message) bool { return m.wasHanded() && eligible(m) })
	for _, fits := range tests {
		for _, live := range []bool{true, false} {
			for _, m := range candidates {
				if m.withClaude() == live && fits(m) {
					return m
				}
			}
		}
	}
	return nil
}

// recognise finds the message by its name, or else by its words. Where the user cannot have typed
// anything since, the same letters will do: Claude may drop or escape a symbol in a way that Kaiwu does not know.
func (l *Ledger) recognise(seen sighting, eligible test) *message {
	return l.first(eligible, seen.sameName, seen.sameWords, func(m *message) bool {
		return m.attempt.given.Keys == seen.keys && letters(m.attempt.given.Words) == letters(seen.words)
	})
}

func (s sighting) sameName(m *message) bool  { return s.name != "" && m.attempt.given.Name == s.name }
func (s sighting) sameWords(m *message) bool { return m.attempt.given.Words == s.words }

func contains(whole, part evidence.Words) bool { return strings.Contains(string(whole), string(part)) }

func letters(words evidence.Words) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, string(words))
}

// mayClaim is the test of whether a record can be a message's at all: no other message has claimed it,
// and it is not older than the attempt. Claude's records count in milliseconds.
func (l *Ledger) mayClaim(r evidence.Record) test {
	owner := l.claims.Owner(r.ID)
	return func(m *message) bool {
		return (owner == "" || owner == m.ID) && !r.Time.Before(m.Began.Truncate(time.Millisecond)) && !r.Time.Before(m.RecordsFrom)
	}
}

// Check is given each prompt that is submitted in a terminal, before Claude runs or queues it.
// It never stops a prompt that is the user's alone.
func (l *Ledger) Check(prompt evidence.Prompt) evidence.Verdict {
	l.claude.prompted = true
	unheard := func(m *message) bool { return m.mayRun() && m.attempt.awaitsHook() }
	if m := l.recognise(sighting{words: prompt.Words, keys: prompt.Keys}, unheard); m != nil {
		verdict := evidence.Verdict{Message: m.ID}
		switch {
		case m.forTeammate(): // Claude gives the lead what is addressed to a teammate that it no longer has
			m.fail(api.RecipientGone.With(api.Args{Name: m.To}))
			verdict.Misplaced = true
		case m.attempt.given.Conversation != prompt.Conversation && m.attempt.stage < enqueued:
			m.takeBack()
			verdict.Misplaced = true
		default:
			m.attempt.heard, m.attempt.given.Words = true, prompt.Words
		}
		return verdict
	}
	if prompt.Machine {
		return evidence.Verdict{}
	}
	// With the whole box seen and no key since, other words around the message's are another prompt, not a mix.
	mixed := l.first(unheard, func(m *message) bool {
		given := m.attempt.given
		return m.withClaude() && m.attempt.stage == handed && given.Command == "" &&
			(given.Unseen || given.Keys != prompt.Keys) && contains(prompt.Words, given.Words)
	})
	if mixed != nil {
		mixed.fail(api.PromptMixed.Err())
		return evidence.Verdict{Message: mixed.ID, Mixed: true}
	}
	for _, m := range l.messages {
		m.attempt.doubtful = true
	}
	return evidence.Verdict{}
}
