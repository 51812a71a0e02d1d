package ledger

import (
	"cmp"
	"errors"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
)

// A message's permission mode is decided here. It runs in the mode that was chosen for it,
// or else in the session's own, and never in a looser one.

// loan is the time during which Claude is not in the session's own mode, because of a message with another.
type loan struct {
	// own is the session's mode. It is empty when there is no loan.
	own api.Mode
	// lent is the mode that Claude is known to be in. It is empty while a change has begun and not ended.
	lent api.Mode
	// stuck means that going back to the session's mode has failed. It is tried again only when a message needs that mode.
	stuck bool
	// assumed means that Claude had not named its mode when the loan began, so own is taken to be the default mode.
	assumed bool
}

// Loan returns the session's own mode and the one in force, while Claude is in another for a message. Both have to be stored.
func (l *Ledger) Loan() (own, lent api.Mode) { return l.loan.own, l.loan.lent }

// ModeChosen is called when the user has given the session another mode.
func (l *Ledger) ModeChosen() { l.loan = loan{} }

// AllowsMode is false while Claude has yet to run a message that asked for a stricter mode.
func (l *Ledger) AllowsMode(mode api.Mode) bool {
	return !l.book.has(func(m *message) bool { return m.withClaude() && m.Mode != "" && mode.LooserThan(m.Mode) })
}

// follow ends the loan if the user has chosen another mode in the terminal, or by approving a plan.
func (n *loan) follow(inForce api.Mode) {
	if n.lent != "" && inForce != "" && inForce != n.lent {
		*n = loan{}
	}
}

// modeFor is empty if whatever is in force is right for the message.
func (n *loan) modeFor(m *message) api.Mode { return cmp.Or(m.Mode, n.own) }

// suits reports whether the message may run in the mode that is in force.
func (n *loan) suits(m *message, inForce api.Mode) bool {
	switch wanted := n.modeFor(m); {
	case n.own != "" && n.lent == "":
		return false
	case wanted == "" || wanted == inForce:
		return true
	default:
		return m.wait.stricterWillDo && wanted.LooserThan(inForce)
	}
}

// modeTried takes the result of a SetMode step. m is nil if the step went back to the session's mode,
// or if its message has left the ledger meanwhile.
func (l *Ledger) modeTried(m *message, wanted, inForce api.Mode, err error) {
	if l.loan.assumed && err != nil {
		l.loan = loan{} // nothing has changed, and the next try may know the mode
	}
	if errors.Is(err, driver.ErrNotNow) {
		return
	}
	if err == nil {
		inForce = wanted
	}
	l.loan = loan{own: l.loan.own, lent: inForce, stuck: err != nil && wanted == l.loan.own}
	if l.loan.own == "" || inForce == l.loan.own {
		l.loan = loan{}
	}
	switch {
	case m == nil || err == nil:
	case inForce == "" || !wanted.LooserThan(inForce):
		// The mode in force may be too loose, so the message waits for a restart, which starts in its mode.
		m.Problem = api.RestartRequired.With(api.Args{Value: string(wanted)})
	case api.RestartRequired.Is(err) || m.Mode == "":
		// The mode in force is stricter, so it is safe to run in.
		m.wait.stricterWillDo = true
	default:
		// Claude would not take the looser mode that was chosen for the message.
		m.fail(api.AsProblem(err))
	}
}
