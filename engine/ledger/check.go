package ledger

import (
	"kaiwu/engine/api"
	"kaiwu/engine/evidence"
)

// Check is given each prompt that is submitted in a terminal, before Claude runs or queues it.
// It never stops a prompt that is the user's alone.
func (l *Ledger) Check(prompt evidence.Prompt) evidence.Verdict {
	l.claude.prompted = true
	unheard := func(m *message) bool { return m.mayRun() && m.attempt.awaitsHook() }
	if m := l.book.recognise(sighting{words: prompt.Words, keys: prompt.Keys}, unheard); m != nil {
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
	mixed := l.book.first(unheard, func(m *message) bool {
		given := m.attempt.given
		return m.withClaude() && m.attempt.stage == handed && given.Command == "" &&
			(given.Unseen || given.Keys != prompt.Keys) && contains(prompt.Words, given.Words)
	})
	if mixed != nil {
		mixed.fail(api.PromptMixed.Err())
		return evidence.Verdict{Message: mixed.ID, Mixed: true}
	}
	for _, m := range l.book.messages {
		m.attempt.doubtful = true
	}
	return evidence.Verdict{}
}
