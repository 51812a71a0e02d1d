package ledger

import (
	"cmp"
	"errors"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
	"kaiwu/engine/store"
)

// Claude is what the ledger has to know of a session's Claude to plan a step.
type Claude struct {
	// Running is true from its start to its exit, and Stopping once it has been told to end.
	Running, Stopping bool
	Status            driver.Status
	// Upcoming are the controls that the user has asked for. They come before any message.
	Upcoming api.Controls
	// Teammates are those that a message can reach. Until KnowsTeammates, they have not been looked for.
	Teammates      []api.Agent
	KnowsTeammates bool
	// CanTry says whether a step of this kind could begin now.
	CanTry func(StepKind) bool
}

// Step is something to ask of Claude. The zero value is none.
type Step struct {
	Kind StepKind
	// Message is the one that the step is for. The way back to the session's own mode has none.
	Message store.Message
	// Mode is the one to set.
	Mode api.Mode
	// Behind means that an earlier message waits in Claude's queue, which this one must not overtake.
	Behind bool
}

// StepKind says what a Step asks for.
type StepKind int

// The kinds of step.
const (
	Nothing StepKind = iota
	Deliver
	Interrupt
	SetMode
)

// Plan follows Review. It gives every waiting message its reason, and returns what can be done now.
func (l *Ledger) Plan(claude Claude) Step {
	// A message that waits holds back the later ones of its kind, for its recipient.
	type lane struct {
		to       string
		delivery api.Delivery
	}
	ahead := map[lane]api.Reason{}
	var next Step
	for _, m := range l.messages {
		_, steerWaits := ahead[lane{m.To, api.Steer}]
		m.wait.couldGoNow = m.State == api.Held && !steerWaits && l.couldGoNow(m, claude)
		earlier, waits := ahead[lane{m.To, m.Delivery}]
		switch {
		case m.State == api.Typed:
			m.reason = l.slowReason(m, claude.Status)
		case m.State != api.Held:
			m.reason = ""
		case m.Stale:
			m.reason = api.ForConversation
		case waits:
			m.reason = earlier
		default:
			var kind StepKind
			kind, m.reason = l.need(m, claude)
			ahead[lane{m.To, m.Delivery}] = m.reason
			if kind != Nothing && claude.CanTry(kind) && (next.Kind == Nothing || m.Delivery == api.Interrupting) {
				next = Step{Kind: kind, Message: m.Message, Mode: l.loan.modeFor(m)}
			}
		}
	}
	if next.Kind == Nothing && claude.Running && l.loanIsOver(claude) && claude.CanTry(SetMode) {
		next = Step{Kind: SetMode, Mode: l.loan.own}
	}
	return next
}

// Due is when time alone will change the plan. It is the zero time if that never happens.
func (l *Ledger) Due() time.Time { return l.clock.Next() }

// need returns the step that brings a held message closer, if any, and why it is not delivered yet.
func (l *Ledger) need(m *message, claude Claude) (StepKind, api.Reason) {
	status := claude.Status
	switch {
	case !claude.Running || claude.Stopping:
		return Nothing, api.ForStopped
	case status.Obstacle == api.ForDialog, status.Obstacle == api.ForLink:
		return Nothing, status.Obstacle
	case !status.Ready:
		return Nothing, api.ForStarting
	case m.forTeammate():
		return l.needForTeammate(claude)
	}
	inTurn := l.InTurn(status)
	otherMode := !l.loan.suits(m, status.Controls.Mode)
	sealed := inTurn && status.Can.SealedTurns
	aborts := m.Delivery == api.Interrupting || (m.Delivery == api.Steer && sealed && !m.wait.patient && !otherMode)
	switch {
	case aborts && inTurn && !m.wait.interrupted:
		if l.has(func(other *message) bool { return other.State == api.Typed && !other.forTeammate() }) {
			return Nothing, api.ForBusy // aborted now, that one might never reach the model
		}
		return Interrupt, api.ForBusy
	case claude.Upcoming.Mode != "", otherMode && (inTurn || m.Problem != nil):
		return Nothing, api.ForMode
	case claude.Upcoming != api.Controls{}, m.Delivery == api.AfterTurn && inTurn, sealed:
		return Nothing, api.ForBusy
	case status.Obstacle != "":
		return Nothing, status.Obstacle
	case l.mustFollow(status):
		return Nothing, api.ForBusy
	case otherMode:
		return SetMode, api.ForMode
	}
	return Deliver, api.ForBusy
}

func (l *Ledger) needForTeammate(claude Claude) (StepKind, api.Reason) {
	status := claude.Status
	leadIsAsked := func(m *message) bool { return m.forTeammate() && m.withClaude() && m.attempt.stage != passedOn }
	switch {
	case status.Obstacle != "" || !claude.KnowsTeammates:
		return Nothing, cmp.Or(status.Obstacle, api.ForStarting)
	case status.Can.Relays && l.loan.own != "" && !l.loan.stuck:
		return Nothing, api.ForMode // passing it on is a turn of the lead's
	case status.Can.Relays && l.has(leadIsAsked), l.mustFollow(status):
		return Nothing, api.ForBusy
	}
	return Deliver, api.ForBusy
}

// InTurn also covers the moment between two turns, when Claude is about to run what it was given.
func (l *Ledger) InTurn(status driver.Status) bool { return status.Busy || l.has((*message).withLead) }

// Begin notes that a step is about to be taken, and returns it complete. Store the ledger before taking it:
// a message is typed only after the disk says so.
func (l *Ledger) Begin(step Step, status driver.Status, now time.Time) Step {
	switch m := l.get(step.Message.ID); step.Kind {
	case SetMode:
		l.loan = loan{own: cmp.Or(l.loan.own, status.Controls.Mode)}
	case Deliver:
		step.Behind = l.has(func(other *message) bool { return other.withLead() && other.attempt.given.InTurn })
		m.State, m.Problem, m.reason, m.attempt = api.Typed, nil, "", attempt{}
		m.Began, m.Recalled = now.Round(0), false
		step.Message = m.Message
		for _, other := range l.messages {
			other.wait.patient = true
		}
	}
	return step
}

// Done takes the result of a step. driver.ErrNotNow means that it has to be taken again.
func (l *Ledger) Done(step Step, status driver.Status, err error) {
	m, putOff := l.get(step.Message.ID), errors.Is(err, driver.ErrNotNow)
	switch {
	case step.Kind == SetMode:
		l.modeTried(m, step.Mode, status.Controls.Mode, err)
	case step.Kind == Interrupt:
		for _, other := range l.messages {
			other.Recalled = false // what is still in the queue now leaves it only by the user's hand
		}
		if m != nil {
			m.wait.interrupted = !putOff
		}
	case m == nil || err == nil:
	case putOff:
		// It is held even if it was unconfirmed: Claude's exit can be reported before the write that it cut short.
		m.hold()
		m.attempt = attempt{}
	default:
		m.fail(api.AsProblem(err))
	}
}
