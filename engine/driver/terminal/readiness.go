package terminal

import (
	"cmp"
	"time"

	"kaiwu/engine/api"
	"kaiwu/internal/deadline"
)

// hookPatience is how long Claude may show its input box before its hooks count as turned off.
const hookPatience = 10 * time.Second

// readiness tells whether Claude has come far enough to be given messages.
type readiness struct {
	display *display
	clock   *deadline.Clock
	// adopted means that an earlier engine started this Claude.
	adopted bool

	// ready is false until the first hook, while Claude changes conversations, and once it is being ended.
	ready      bool
	hooksHeard bool
	// boxSince is when the input box opened, for as long as no hook has been heard.
	boxSince time.Time
	// problem is something wrong with this Claude that the user has to put right, such as a missing login.
	problem *api.Problem
}

// takesInput waits for the input box too, because the first hook comes before the box is drawn.
func (r *readiness) takesInput() bool { return r.ready && (r.display.boxSeen || r.adopted) }

// confirm is called on any proof that Claude is in a conversation and runs its hooks.
func (r *readiness) confirm() { r.ready, r.hooksHeard = true, true }

func (r *readiness) noteProblem(problem *api.Problem) { r.problem = cmp.Or(problem, r.problem) }

// unused reports whether it is certain that nobody has used this Claude. Only then may Kaiwu end it without being asked to.
func (r *readiness) unused() bool { return !r.adopted && r.display.keys() == 0 }

// expectHooks notices a Claude that takes input while its hooks stay silent. Time spent at start-up dialogs does not count.
// It returns the problem if the start has failed because of that, and otherwise only shows it.
func (r *readiness) expectHooks(linked, ending bool) (failed *api.Problem) {
	switch {
	case r.hooksHeard && r.problem != nil && r.problem.Code == api.HooksSilent:
		r.problem = nil
	case r.hooksHeard || ending:
	case !boxIsOpen(r.display.view) || !linked:
		r.boxSince = time.Time{}
	default:
		r.boxSince = cmp.Or(r.boxSince, r.clock.Now())
		if !r.clock.Overdue(r.boxSince.Add(hookPatience)) {
			return nil
		}
		if r.problem = api.HooksSilent.Err(); r.unused() {
			return r.problem
		}
	}
	return nil
}
