package terminal

import (
	"bytes"
	"context"
	"slices"
	"time"

	"kaiwu/engine/claude/hooks"
	"kaiwu/engine/driver"
	"kaiwu/internal/deadline"
)

const (
	// gateTime bounds how long tool calls are held. It is within what their hook will wait.
	gateTime = hooks.GuardTime - time.Second
	// decidingTime is how long a call counts as undecided. No hook says that one was allowed, and it may run for hours.
	decidingTime = 3 * time.Second
)

// gate knows the tool calls that have begun and not ended, and can hold new ones in their PreToolUse hook.
// Any call may open a permission dialog, so the gate is shut while Kaiwu presses keys that would answer one.
type gate struct {
	guard       *guard
	permissions *permissions
	dialogs     *dialogs
	clock       *deadline.Clock

	calls []toolCall
	// shutUntil is when held calls go on at the latest.
	shutUntil time.Time
	// shutSoon shuts the gate on the next call that comes while none is undecided.
	shutSoon bool
	// staysShut is set in the middle of a change of mode, so that no call runs in a mode that it only passes through.
	staysShut bool
}

type toolCall struct {
	event hooks.Event
	began time.Time
	// claimed means that a permission request has been matched with this call.
	claimed bool
}

// deciding reports whether a dialog may be about to open.
func (g *gate) deciding() bool {
	return len(g.permissions.open) > 0 ||
		slices.ContainsFunc(g.calls, func(call toolCall) bool { return !g.clock.Past(call.began.Add(decidingTime)) })
}

func (g *gate) shut() { g.shutSoon, g.shutUntil = false, time.Now().Add(gateTime) }
func (g *gate) open() { g.staysShut, g.shutUntil = false, time.Time{} }

// holds reports whether it is certain that no dialog can open under a key.
func (g *gate) holds() bool {
	return !g.deciding() && !g.dialogs.inTheWay() && time.Now().Before(g.shutUntil)
}

// whileShut is called outside the lock. It runs work if no dialog can open meanwhile, and otherwise fails with ErrNotNow.
func (g *gate) whileShut(work func() error) error {
	held := false
	g.guard.update(func() { g.shut(); held = g.holds() })
	defer g.guard.update(func() {
		if !g.staysShut {
			g.open()
		}
	})
	if !held {
		return driver.ErrNotNow
	}
	return work()
}

// admit is called outside the lock, and returns once the call may go on.
func (g *gate) admit(ctx context.Context, event hooks.Event) {
	g.guard.update(func() {
		if g.shutSoon && !g.deciding() {
			g.shut()
		}
	})
	for admitted := false; !admitted; {
		shutUntil := look(g.guard, func() time.Time { return g.shutUntil })
		g.guard.await(ctx, time.Until(shutUntil), func() bool { return g.shutUntil != shutUntil })
		admitted = true // in case Claude has ended, and the update does nothing
		g.guard.update(func() {
			if admitted = ctx.Err() != nil || !time.Now().Before(g.shutUntil); admitted && !event.StartsAgent() {
				g.calls = append(g.calls, toolCall{event: event, began: time.Now()})
			}
		})
	}
}

// assumeUndecided stands for calls that began while no engine listened.
func (g *gate) assumeUndecided() { g.calls = append(g.calls, toolCall{began: time.Now()}) }

// claim returns the id of the call that a PermissionRequest is about, which that hook does not name.
func (g *gate) claim(request hooks.Event) string {
	for i, call := range g.calls {
		if !call.claimed && call.event.Agent == request.Agent && call.event.Tool == request.Tool && bytes.Equal(call.event.ToolInput, request.ToolInput) {
			g.calls[i].claimed = true
			return call.event.ToolUseID
		}
	}
	return ""
}

// callEnded also closes the call's request, which the user must have answered in the terminal.
func (g *gate) callEnded(toolUse string) {
	g.forget(func(call toolCall) bool { return call.event.ToolUseID == toolUse })
	g.permissions.close(nil, func(asked *askedByHook) bool { return asked.toolUse != "" && asked.toolUse == toolUse })
}

func (g *gate) forgetAgent(agent string) {
	g.forget(func(call toolCall) bool { return call.event.Agent == agent })
}

func (g *gate) forgetBefore(moment time.Time) {
	g.forget(func(call toolCall) bool { return call.began.Before(moment) })
}

func (g *gate) forget(matches func(toolCall) bool) { g.calls = slices.DeleteFunc(g.calls, matches) }
