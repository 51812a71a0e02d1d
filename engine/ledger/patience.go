package ledger

import (
	"slices"
	"time"

	"kaiwu/engine/api"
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
	// backPatience takes its place for a message that is in the input box again after an interrupt.
	// With no interrupt a hook has sent it back, and only the record says why.
	backPatience = 2 * time.Second
)

func (p planner) review() {
	p.loan.follow(p.Status.Controls.Mode)
	if !p.Running || p.Status.Busy || p.Status.MayHold {
		p.memory.restingSince = time.Time{}
	} else if p.memory.theirs = nil; p.memory.restingSince.IsZero() {
		p.memory.restingSince = p.clock.Now()
	}
	for _, m := range slices.Clone(p.book.messages) {
		if m.forTeammate() {
			p.reviewForTeammate(m)
		}
		if m.withClaude() && m.wasHanded() && m.attempt.stage != passedOn {
			p.reviewHanded(m)
		}
	}
}

func (p planner) reviewHanded(m *message) {
	a := &m.attempt
	patience := recordPatience
	if a.back != nil && (a.back.Aborted || a.back.Keys != a.given.Keys) {
		patience = backPatience
	}
	switch resting := p.memory.restingSince; {
	case m.forTeammate() && a.given.Typed:
		// In a terminal it leaves no record with the lead. Only a prompt hook would show that it went there after all.
		if p.clock.Overdue(a.at.Add(signPatience)) {
			a.stage = passedOn
		}
	case !resting.IsZero() && p.clock.Overdue(resting.Add(patience)) && p.clock.Overdue(a.at.Add(patience)):
		p.book.giveUp(m)
	case a.stage == enqueued && (p.Status.ShowsQueue || !a.given.Typed):
		m.State = api.Queued
	}
}

// reviewForTeammate fails a message whose teammate has gone, and gives up on one that it never got.
func (p planner) reviewForTeammate(m *message) {
	if m.State != api.Held && !m.withClaude() || p.Running && !p.KnowsTeammates {
		return
	}
	a := &m.attempt
	switch i := slices.IndexFunc(p.Teammates, func(agent api.Agent) bool { return agent.ID == m.Agent }); {
	case i < 0: // its attempt is kept, since the teammate may have got it just before it went
		m.State, m.Problem = api.Undelivered, api.RecipientGone.With(api.Args{Name: m.To})
	case !m.withClaude() || a.stage != passedOn || p.Status.Busy || p.Teammates[i].State == api.AgentWorking:
		a.quietSince = time.Time{}
	default:
		if a.quietSince.IsZero() {
			a.quietSince = p.clock.Now()
		}
		if p.clock.Overdue(a.quietSince.Add(recordPatience)) {
			m.State, m.Problem = api.Unconfirmed, api.NotForwarded.With(api.Args{Name: m.To})
		}
	}
}

// slowReason says why a message that Claude has been given is not recorded yet, where the evidence tells.
func (p planner) slowReason(m *message) api.Reason {
	switch a := m.attempt; {
	case !m.wasHanded() || m.forTeammate() || !p.clock.Past(a.at.Add(slowAfter)):
	case p.Status.Obstacle == api.ForLink:
		return api.ForLink
	case !p.Status.Busy && !p.Status.MayHold:
	case !p.memory.prompted && !a.given.Adopted:
		return api.ForStarting
	case a.given.Command == "" && (a.stage == started || a.heard && !a.given.Adopted && a.stage == handed):
		return api.ForHooks
	}
	return ""
}

// mustFollow reports whether a message that was handed over now could overtake an earlier one, or be taken for it.
func (p planner) mustFollow() bool {
	return p.book.has(func(m *message) bool {
		switch a := m.attempt; {
		case !m.withLead() || !a.given.Typed:
			return false
		case a.given.InTurn && p.Status.BetweenTurns:
			return true
		case a.stage >= enqueued:
			return false
		case a.given.InTurn && a.given.Command == "":
			// Claude queues a prompt only after its hooks have run, and runs the hooks of several at once.
			return !p.clock.Past(a.at.Add(hookPatience))
		default:
			return !a.heard && !p.clock.Past(a.at.Add(signPatience))
		}
	})
}
