package ledger

import (
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/evidence"
	"kaiwu/engine/store"
)

type message struct {
	store.Message
	saved store.Message

	wait    wait
	attempt attempt
	reason  api.Reason
	shown   api.Pending
}

// wait is what a held message remembers of the steps that were taken for it.
type wait struct {
	// interrupted means that it has had a turn aborted. It never aborts a second one.
	interrupted bool
	// patient means that it was waiting before the running turn began, so a steer has no reason to abort that turn.
	patient bool
	// stricterWillDo means that its mode could not be set, and that it may run in a stricter one.
	stricterWillDo bool
	// couldGoNow means that only its kind of delivery keeps it waiting.
	couldGoNow bool
}

// attempt is what is known of the latest try to deliver a message. It is empty until the runtime reports the handover.
type attempt struct {
	given evidence.Handed
	at    time.Time
	stage stage
	// heard means that the prompt hook has seen it. That comes before it is queued, or else before it runs.
	heard bool
	// doubtful means that Claude has since had a prompt that is no message's, which may be this one in other words.
	doubtful bool
	// back is set once the input box has shown it again.
	back *evidence.BackInBox
	// quietSince is since when nobody has been working who could still pass it on to its teammate.
	quietSince time.Time
}

// stage is how far Claude has come with a message, short of a record that it ran.
type stage int

const (
	handed stage = iota
	received
	enqueued
	started
	// passedOn means that the lead has done its part for a teammate's message.
	passedOn
)

func (a *attempt) reach(next stage) { a.stage = max(a.stage, next) }

// awaitsHook reports whether the prompt hook has yet to see the message.
func (a *attempt) awaitsHook() bool { return a.given.Typed && !a.heard }

func (m *message) hold() { m.State, m.Problem, m.Recalled = api.Held, nil, false }

// takeBack holds a message that is certain not to have run. One that was unconfirmed stays so:
// the user may have sent it anew by now.
func (m *message) takeBack() {
	if m.withClaude() {
		m.hold()
	}
	m.attempt = attempt{}
}

func (m *message) fail(problem *api.Problem) {
	m.State, m.Problem, m.attempt = api.Undelivered, problem, attempt{}
}

// withClaude reports whether the message is out of Kaiwu's hands.
func (m *message) withClaude() bool { return m.State == api.Typed || m.State == api.Queued }

func (m *message) withLead() bool { return m.withClaude() && !m.forTeammate() }

func (m *message) mayRun() bool { return m.withClaude() || m.State == api.Unconfirmed }

// wasHanded stays true after Retry, until the next attempt begins: a late record still proves that the last one ran.
func (m *message) wasHanded() bool { return !m.attempt.at.IsZero() }

func (m *message) forTeammate() bool { return m.Agent != "" }

func (m *message) pending(now time.Time) api.Pending {
	pending := api.Pending{
		ID: m.ID, To: m.To, Text: m.Text, State: m.State, Reason: m.reason, Delivery: m.Delivery, Mode: m.Mode,
		Extras: m.Extras, Problem: m.Problem, Since: m.shown.Since,
	}
	if pending.State != m.shown.State || pending.Reason != m.shown.Reason {
		pending.Since = now
	}
	m.shown = pending
	return pending
}
