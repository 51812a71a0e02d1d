package ledger

import (
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/evidence"
	"kaiwu/engine/store"
)

// Hear draws the conclusions from one piece of evidence.
func (l *Ledger) Hear(news evidence.Evidence, now time.Time) {
	switch news := news.(type) {
	case evidence.Handed:
		l.about(news.Message, func(m *message) { m.attempt = attempt{given: news, at: now, heard: news.Adopted} })
	case evidence.Record:
		clerk{&l.book, &l.claude}.enter(news)
	case evidence.Acknowledged:
		l.acknowledged(news)
	case evidence.Withdrawn:
		l.about(news.Message, (*message).takeBack)
	case evidence.Rejected:
		l.about(news.Message, func(m *message) { m.fail(news.Problem) })
	case evidence.Handled:
		l.about(news.Message, l.book.deliverUnrecorded)
	case evidence.Submitted:
		for _, m := range l.book.oldestFirst(func(m *message) bool { return m.wasHanded() && m.Began.After(news.UpTo) }) {
			m.takeBack()
		}
	case evidence.BackInBox:
		l.about(news.Message, func(m *message) { m.cameBack(news) })
	case evidence.CommandScreen:
		l.book.deliverUnrecorded(l.book.first((*message).withClaude, mayRunNow(news.Keys)))
	case evidence.Restarted:
		cause := l.commandThat(news.CausedBy)
		l.claude.switchedByMessage = l.claude.switchedByMessage || cause != nil
		l.book.deliverUnrecorded(cause)
	case evidence.ConversationEnded:
		cause := l.commandThat(news.CausedBy)
		l.claude.switchedByMessage = cause != nil
		l.book.deliverUnrecorded(cause)
	case evidence.Ended:
		l.ended(news, now)
	}
}

func (l *Ledger) about(id string, conclude func(*message)) {
	if m := l.book.get(id); m != nil && m.mayRun() {
		conclude(m)
	}
}

func (l *Ledger) commandThat(fits func(command string) bool) *message {
	return l.book.first((*message).withClaude, func(m *message) bool { return fits(m.attempt.given.Command) })
}

func (l *Ledger) acknowledged(news evidence.Acknowledged) {
	switch m := l.book.first((*message).mayRun, sighting{name: news.Name}.sameName); {
	case m == nil:
	case news.Started:
		m.attempt.reach(started)
		l.claude.prompted = true
	default:
		m.attempt.receive()
	}
}

func (a *attempt) receive() {
	if a.reach(received); a.given.InTurn {
		a.reach(enqueued)
	}
}

// cameBack fails a steer at once: when one of the user's hooks stops it, Claude puts it back and records nothing.
// A message that began a turn also comes back after an early interrupt, and its record may still be on the way.
func (m *message) cameBack(back evidence.BackInBox) {
	switch a := &m.attempt; {
	case a.stage != handed || m.forTeammate():
	case a.given.InTurn && a.heard && a.given.Keys == back.Keys:
		m.State, m.Problem = api.Undelivered, api.PromptBlocked.Err() // the attempt is kept, in case a record says otherwise
	default:
		a.back = &back
	}
}

// ended settles what a Claude had when it went. Only proof that a message did not run brings it back.
func (l *Ledger) ended(end evidence.Ended, now time.Time) {
	for _, m := range l.book.oldestFirst((*message).withClaude) {
		a := m.attempt
		switch {
		case m.wasHanded() && a.stage != passedOn && (m.neverStarted(end, now) || m.provedUnrecorded(end)):
			m.takeBack()
			continue
		case end.Finished:
			l.book.giveUp(m)
		default:
			m.State, m.Problem = api.Unconfirmed, api.NoReceipt.Err()
		}
		// After a command such as /clear, the later messages are in another transcript.
		end.Closed = end.Closed && a.given.Command == ""
	}
}

// neverStarted goes by what Claude always does before it runs a message: it announces it, or waits for the prompt hook.
func (m *message) neverStarted(end evidence.Ended, now time.Time) bool {
	a := m.attempt
	if end.Announced {
		return a.stage < started
	}
	meetsHook := a.given.Command == "" && !m.forTeammate() && !a.given.InTurn
	return meetsHook && a.awaitsHook() && !a.doubtful && now.Sub(m.Began) < end.HookWaits
}

// provedUnrecorded goes by a transcript from which nothing is missing. A Claude that has worked without
// touching it, as with --no-session-persistence, has left the closing record of an earlier one.
func (m *message) provedUnrecorded(end evidence.Ended) bool {
	a := m.attempt
	closedSince := end.Closed && (a.stage >= received || end.InOrder.After(m.Began))
	offRecord := end.Worked.After(m.Began) && end.Wrote.Before(m.Began.Truncate(time.Millisecond))
	return closedSince && !offRecord && a.given.Command == "" && !a.doubtful
}

// Recall returns the messages that wait in Claude's queue, and notes that Kaiwu is about to take them back.
// A terminal gives back only its whole queue, so there are none while the user has a prompt in it too.
// The note has to be stored first. Without it, a message that comes back counts as pulled back by the user.
func (l *Ledger) Recall() []store.Message {
	if len(l.claude.theirs) > 0 {
		return nil
	}
	var queued []store.Message
	for _, m := range l.book.oldestFirst((*message).withClaude) {
		if a := m.attempt; m.wasHanded() && (a.stage == enqueued || !a.given.Typed && a.stage < started) {
			m.Recalled = true
			queued = append(queued, m.Message)
		}
	}
	return queued
}
