package ledger

import (
	"strings"
	"time"
	"unicode"

	"kaiwu/engine/evidence"
)

// This is the one place where a prompt of Claude's is recognised as a message.

// sighting is a prompt as a hook or a record shows it.
type sighting struct {
	name  string
	words evidence.Words
	keys  uint64
}

// first tries the tests in turn, each on the eligible messages, and returns the first message that passes one.
// Claude takes its prompts in order, so the oldest attempt comes first. Those that were given up come last.
func (b *book) first(eligible test, tests ...test) *message {
	candidates := b.oldestFirst(func(m *message) bool { return m.wasHanded() && eligible(m) })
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
func (b *book) recognise(seen sighting, eligible test) *message {
	return b.first(eligible, seen.sameName, seen.sameWords, func(m *message) bool {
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
func (b *book) mayClaim(r evidence.Record) test {
	owner := b.claims.Owner(r.ID)
	return func(m *message) bool {
		return (owner == "" || owner == m.ID) && !r.Time.Before(m.Began.Truncate(time.Millisecond)) && !r.Time.Before(m.RecordsFrom)
	}
}
