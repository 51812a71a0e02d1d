package ledger

import (
	"slices"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
)

// These are the conclusions that need the time. None gives up on a message while Claude may still have it.

const (
	// slowAfter is how long a message may be without a record before Kaiwu says what it waits for.
	slowAfter = time.Second
	// signPatience is how long the next message waits for a sign that Claude took this one.
	signPatience = 3 * time.Second
	// hookPatience is how long it waits for the user's prompt hooks to let this one into Claude's queue.
	hookPatience = time.Minute
	// recordPatience is how long after Claude has come to rest a record may still be written.
	recordPatience = 10 * time.Second
	// backPatience takes its place for a message that is in the input box again.
	backPatience = 2 * time.Second
)

// Review brings the messages up to date with the time and with what Claude is doing. Call it after each change, and at Due.
func (l *Ledger) Review(claude Claude, now time.Time) {
	l.clock.Begin(now)
	l.loan.follow(claude.Status.Controls.Mode)
	if status := claude.Status; !claude.Running || status.Busy || status.MayHold {
		l.claude.restingSince = time.Time{}
	} else if l.claude.theirs = nil; l.claude.restingSince.IsZero() {
		l.claude.restingSince = l.clock.Now()
	}
	for _, m := range slices.Clone(l.messages) {
		if m.forTeammate() {
			l.reviewForTeammate(m, claude)
		}
		if m.withClaude() && m.wasHanded() && m.attempt.stage != passedOn {
			l.reviewHanded(m, claude.Status)
		}
	}
}

func (l *Ledger) reviewHanded(m *message, status driver.Status) {
	a := &m.attempt
	patience := recordPatience
	if a.back != nil {
		patience = backPatience
	}
	switch resting := l.claude.restingSince; {
	case m.forTeammate() && a.given.Typed:
		// In a terminal it leaves no record with the lead. Only a prompt hook would show that it went there after all.
		if l.clock.Overdue(a.at.Add(signPatience)) {
			a.stage = passedOn
		}
	case !resting.IsZero() && l.clock.Overdue(resting.Add(patience)) && l.clock.Overdue(a.at.Add(patience)):
		l.giveUp(m)
	case a.stage == enqueued && (status.ShowsQueue || !a.given.Typed):
		m.State = api.Queued
	}
}

// giveUp is for a message that Claude no longer has, and has not recorded.
func (l *Ledger) giveUp(m *message) {
	switch a := m.attempt; {
	case a.given.Command != "" && a.stage == started:
		l.deliverUnrecorded(m) // some commands leave only their output
	case a.back != nil && a.back.Keys != a.given.Keys:
		l.depart(m, Departure{PulledBack: true})
	case a.back != nil:
		m.fail(api.InterruptedEarly.Err())
	default:
		m.State, m.Problem = api.Unconfirmed, api.NoReceipt.Err()
	}
}

// reviewForTeammate fails a message whose teammate has gone, and gives up on one that it never got.
func (l *Ledger) reviewForTeammate(m *message, claude Claude) {
	if m.State != api.Held && !m.withClaude() || claude.Running && !claude.KnowsTeammates {
		return
	}
	a := &m.attempt
	switch i := slices.IndexFunc(claude.Teammates, func(agent api.Agent) bool { return agent.ID == m.Agent }); {
	case i < 0: // its attempt is kept, since the teammate may have got it just before it went
		m.State, m.Problem = api.Undelivered, api.RecipientGone.With(api.Args{Name: m.To})
	case !m.withClaude() || a.stage != passedOn || claude.Status.Busy || claude.Teammates[i].State == api.AgentWorking:
		a.quietSince = time.Time{}
	default:
		if a.quietSince.IsZero() {
			a.quietSince = l.clock.Now()
		}
		if l.clock.Overdue(a.quietSince.Add(recordPatience)) {
			m.State, m.Problem = api.Unconfirmed, api.NotRelayed.With(api.Args{Name: m.To})
		}
	}
}

// slowReason says why a message that Claude has been given is not recorded yet, where the evidence tells.
func (l *Ledger) slowReason(m *message, status driver.Status) api.Reason {
	switch a := m.attempt; {
	case !m.wasHanded() || m.forTeammate() || !l.clock.Past(a.at.Add(slowAfter)):
	case status.Obstacle == api.ForLink:
		return api.ForLink
	case !status.Busy && !status.MayHold:
	case !l.claude.prompted && !a.given.Adopted:
		return api.ForStarting
	case a.given.Command == "" && (a.stage == started || a.heard && !a.given.Adopted && a.stage == handed):
		return api.ForHooks
	}
	return ""
}

// mustFollow reports whether a message that was handed over now could overtake an earlier one, or be taken for it.
func (l *Ledger) mustFollow(status driver.Status) bool {
	return l.has(func(m *message) bool {
		switch a := m.attempt; {
		case !m.withLead() || !a.given.Typed:
			return false
		case a.given.InTurn && status.BetweenTurns:
			return true
		case a.stage >= enqueued:
			return false
		case a.given.InTurn && a.given.Command == "":
			// Claude queues a prompt only after its hooks have run, and runs the hooks of several at once.
			return !l.clock.Past(a.at.Add(hookPatience))
		default:
			return !a.heard && !l.clock.Past(a.at.Add(signPatience))
		}
	})
}
