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

func (l *Ledger) planner(claude Claude) planner {
	return planner{claude, &l.book, &l.loan, &l.claude, &l.clock}
}

// Review brings the messages up to date with the time and with what Claude is doing. Call it after each change, and at Due.
func (l *Ledger) Review(claude Claude, now time.Time) {
	l.clock.Begin(now)
	l.planner(claude).review()
}

// Plan follows Review. It gives every waiting message its reason, and returns what can be done now.
func (l *Ledger) Plan(claude Claude) Step { return l.planner(claude).plan() }

// InTurn reports whether Claude runs a turn of the lead's, or has been given a message for one.
func (l *Ledger) InTurn(status driver.Status) bool { return l.book.inTurn(status) }

// Due is when time alone will change the plan. It is the zero time if that never happens.
func (l *Ledger) Due() time.Time { return l.clock.Next() }

// Begin notes that a step is about to be taken, and returns it complete. Store the ledger before taking it:
// a message is typed only after the disk says so.
func (l *Ledger) Begin(step Step, status driver.Status, now time.Time) Step {
	switch m := l.book.get(step.Message.ID); step.Kind {
	case SetMode:
		own := cmp.Or(l.loan.own, status.Controls.Mode)
		l.loan = loan{own: cmp.Or(own, api.ModeDefault), assumed: own == ""}
	case Deliver:
		step.Behind = l.book.has(func(other *message) bool { return other.withLead() && other.attempt.given.InTurn })
		m.State, m.Problem, m.reason, m.attempt = api.Typed, nil, "", attempt{}
		m.Began, m.Recalled = now.Round(0), false
		step.Message = m.Message
		for _, other := range l.book.messages {
			other.wait.patient = true
		}
	}
	return step
}

// Done takes the result of a step. driver.ErrNotNow means that it has to be taken again.
func (l *Ledger) Done(step Step, status driver.Status, err error) {
	m, putOff := l.book.get(step.Message.ID), errors.Is(err, driver.ErrNotNow)
	switch {
	case step.Kind == SetMode:
		l.modeTried(m, step.Mode, status.Controls.Mode, err)
	case step.Kind == Interrupt:
		for _, other := range l.book.messages {
			// After a success, what is still in the queue leaves it only by the user's hand. After a failure, its record may yet come.
			other.Recalled = other.Recalled && err != nil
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
