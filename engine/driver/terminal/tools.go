package terminal

import (
	"bytes"
	"context"
	"slices"
	"time"

	"kaiwu/engine/claude/hooks"
	"kaiwu/engine/driver"
)

const (
	// gateTime bounds how long tool calls are held. It is within what their hook will wait.
	gateTime = hooks.GuardTime - time.Second
	// decidingTime is how long a call counts as undecided. No hook says that one was allowed, and it may run for hours.
	decidingTime = 3 * time.Second
)

// tools are the calls that have begun and not ended.
type tools struct {
	calls []toolCall
	// wantQuiet closes the gate for the next call that comes while none is undecided.
	wantQuiet bool
	// closedUntil is when held calls go on at the latest.
	closedUntil time.Time
}

type toolCall struct {
	event   hooks.Event
	began   time.Time
	claimed bool
}

// deciding reports whether a dialog may be about to open.
func (c *claude) deciding() bool {
	return len(c.asked) > 0 ||
		slices.ContainsFunc(c.tools.calls, func(call toolCall) bool { return !c.clock.past(call.began.Add(decidingTime)) })
}

func (t *tools) remove(matches func(toolCall) bool) { t.calls = slices.DeleteFunc(t.calls, matches) }

func (t *tools) closeGate() { t.wantQuiet, t.closedUntil = false, time.Now().Add(gateTime) }

// toolsAreHeld reports whether no dialog can open under a key.
func (c *claude) toolsAreHeld() bool {
	return !c.deciding() && !c.atDialog() && time.Now().Before(c.tools.closedUntil)
}

// holdingTools runs work, whose keys would mean something else to a dialog, while none can open.
func (c *claude) holdingTools(work func() error) error {
	held := false
	c.update(func() { c.tools.closeGate(); held = c.toolsAreHeld() })
	// The gate stays shut in the middle of a change of mode.
	defer c.update(func() {
		if c.cycle.first == "" {
			c.tools.closedUntil = time.Time{}
		}
	})
	if !held {
		return driver.ErrNotNow
	}
	return work()
}

func (t *tools) forget(toolUse string) {
	t.remove(func(call toolCall) bool { return call.event.ToolUseID == toolUse })
}

func (t *tools) forgetAgent(agent string) {
	t.remove(func(call toolCall) bool { return call.event.Agent == agent })
}

func (t *tools) forgetBefore(moment time.Time) {
	t.remove(func(call toolCall) bool { return call.began.Before(moment) })
}

// assumeUndecided stands for calls that began while no engine listened.
func (t *tools) assumeUndecided() { t.calls = append(t.calls, toolCall{began: time.Now()}) }

// claim returns the id of the call that a PermissionRequest is about, which it does not name.
func (t *tools) claim(request hooks.Event) string {
	for i, call := range t.calls {
		if !call.claimed && call.event.Agent == request.Agent && call.event.Tool == request.Tool && bytes.Equal(call.event.ToolInput, request.ToolInput) {
			t.calls[i].claimed = true
			return call.event.ToolUseID
		}
	}
	return ""
}

// admitTool holds a tool call while the gate is closed.
func (c *claude) admitTool(ctx context.Context, event hooks.Event) {
	c.update(func() {
		if c.tools.wantQuiet && !c.deciding() {
			c.tools.closeGate()
		}
	})
	for admitted := false; !admitted; {
		closedUntil := look(c, func() time.Time { return c.tools.closedUntil })
		c.await(ctx, time.Until(closedUntil), func() bool { return c.tools.closedUntil != closedUntil })
		admitted = true
		c.update(func() {
			if admitted = ctx.Err() != nil || !time.Now().Before(c.tools.closedUntil); admitted && !event.StartsAgent() {
				c.tools.calls = append(c.tools.calls, toolCall{event: event, began: time.Now()})
			}
		})
	}
}
