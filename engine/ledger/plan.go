package ledger

import (
	"cmp"

	"kaiwu/engine/api"
	"kaiwu/internal/deadline"
)

// planner looks at the messages in the light of what Claude is doing at one moment.
type planner struct {
	Claude
	book   *book
	loan   *loan
	memory *memory
	clock  *deadline.Clock
}

// plan gives every waiting message its reason, and returns what can be done now.
func (p planner) plan() Step {
	// A message that waits holds back the later ones of its kind, for its recipient.
	type lane struct {
		to       string
		delivery api.Delivery
	}
	ahead := map[lane]api.Reason{}
	var next Step
	for _, m := range p.book.messages {
		_, steerWaits := ahead[lane{m.To, api.Steer}]
		m.wait.couldGoNow = m.State == api.Held && !steerWaits && p.couldGoNow(m)
		earlier, waits := ahead[lane{m.To, m.Delivery}]
		switch {
		case m.State == api.Typed:
			m.reason = p.slowReason(m)
		case m.State != api.Held:
			m.reason = ""
		case m.Stale:
			m.reason = api.ForConversation
		case waits:
			m.reason = earlier
		default:
			var kind StepKind
			kind, m.reason = p.need(m)
			ahead[lane{m.To, m.Delivery}] = m.reason
			if kind != Nothing && p.CanTry(kind) && (next.Kind == Nothing || m.Delivery == api.Interrupting) {
				next = Step{Kind: kind, Message: m.Message, Mode: p.loan.modeFor(m)}
			}
		}
	}
	if next.Kind == Nothing && p.Running && p.loanIsOver() && p.CanTry(SetMode) {
		next = Step{Kind: SetMode, Mode: p.loan.own}
	}
	return next
}

// need returns the step that brings a held message closer, if any, and why it is not delivered yet.
func (p planner) need(m *message) (StepKind, api.Reason) {
	switch {
	case !p.Running || p.Stopping:
		return Nothing, api.ForStopped
	case p.Status.Obstacle == api.ForDialog, p.Status.Obstacle == api.ForLink, p.Status.Obstacle == api.ForOtherClaude:
		return Nothing, p.Status.Obstacle
	case !p.Status.Ready:
		return Nothing, api.ForStarting
	case m.forTeammate():
		return p.needForTeammate()
	}
	inTurn := p.book.inTurn(p.Status)
	otherMode := !p.loan.suits(m, p.Status.Controls.Mode)
	sealed := inTurn && p.Status.Can.SealedTurns
	aborts := m.Delivery == api.Interrupting || (m.Delivery == api.Steer && sealed && !m.wait.patient && !otherMode)
	switch {
	case aborts && inTurn && !m.wait.interrupted:
		if p.book.has(func(other *message) bool { return other.State == api.Typed && !other.forTeammate() }) {
			return Nothing, api.ForBusy // aborted now, that one might never reach the model
		}
		return Interrupt, api.ForBusy
	case p.Upcoming.Mode != "", otherMode && (inTurn || m.Problem != nil):
		return Nothing, api.ForMode
	case m.Mode == api.ModePlan && inTurn:
		return Nothing, api.ForMode // approving the running turn's plan would change the mode under it
	case p.Upcoming != api.Controls{}, m.Delivery == api.AfterTurn && inTurn, sealed:
		return Nothing, api.ForBusy
	case p.Status.Obstacle != "":
		return Nothing, p.Status.Obstacle
	case p.mustFollow():
		return Nothing, api.ForBusy
	case otherMode:
		return SetMode, api.ForMode
	}
	return Deliver, api.ForBusy
}

func (p planner) needForTeammate() (StepKind, api.Reason) {
	leadIsAsked := func(m *message) bool { return m.forTeammate() && m.withClaude() && m.attempt.stage != passedOn }
	switch {
	case p.Status.Obstacle != "" || !p.KnowsTeammates:
		return Nothing, cmp.Or(p.Status.Obstacle, api.ForStarting)
	case p.Status.Can.Forwards && p.loan.own != "" && !p.loan.stuck:
		return Nothing, api.ForMode // passing it on is a turn of the lead's
	case p.Status.Can.Forwards && p.book.has(leadIsAsked), p.mustFollow():
		return Nothing, api.ForBusy
	}
	return Deliver, api.ForBusy
}

// couldGoNow reports whether Send now would get a waiting message to Claude, which it does by making it a steer.
func (p planner) couldGoNow(m *message) bool {
	steer := *m
	steer.Delivery, steer.wait.patient = api.Steer, false
	now, _ := p.need(m)
	then, _ := p.need(&steer)
	return now == Nothing && then != Nothing
}

// loanIsOver reports whether Claude should go back to the session's own mode now.
// The loan also ends while a draft holds the message back. Otherwise the user's own prompt would run in the message's mode.
func (p planner) loanIsOver() bool {
	stillNeeded := func(m *message) bool {
		return m.State == api.Held && !m.Stale && m.Problem == nil && m.Mode != "" && m.Mode == p.loan.lent && m.reason == api.ForBusy
	}
	return p.loan.own != "" && !p.loan.stuck && p.Status.Ready && p.Status.Obstacle != api.ForDialog && !p.book.inTurn(p.Status) && !p.book.has(stillNeeded)
}
