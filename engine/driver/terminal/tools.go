package terminal

import (
	"bytes"
	"context"
	"slices"
	"time"

	"kaiwu/engine/claude/hooks"
)

// gateTime bounds how long tool calls are held for a change of mode. It is within what their hook will wait.
const gateTime = hooks.GuardTime - time.Second

// tools are the calls that have begun and not ended. No hook says that one was allowed, so each may still ask.
type tools struct {
	calls []toolCall
	// modeWanted closes the gate as soon as no call is left.
	modeWanted bool
	// closedUntil is when held calls go on at the latest.
	closedUntil time.Time
}

type toolCall struct {
	event   hooks.Event
	began   time.Time
	claimed bool
}

func (t *tools) deciding() bool { return len(t.calls) > 0 }

func (t *tools) remove(matches func(toolCall) bool) {
	t.calls = slices.DeleteFunc(t.calls, matches)
	if t.modeWanted && len(t.calls) == 0 {
		t.closeGate()
	}
}

func (t *tools) closeGate() { t.modeWanted, t.closedUntil = false, time.Now().Add(gateTime) }

func (t *tools) forget(toolUse string) {
	t.remove(func(call toolCall) bool { return call.event.ToolUseID == toolUse })
}

func (t *tools) forgetAgent(agent string) {
	t.remove(func(call toolCall) bool { return call.event.Agent == agent })
}

func (t *tools) forgetBefore(moment time.Time) {
	t.remove(func(call toolCall) bool { return call.began.Before(moment) })
}

// assumeUndecided stands for calls that began while no engine listened, until the lead's turn ends.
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

// admitTool holds a tool call while the mode is being changed.
func (c *claude) admitTool(ctx context.Context, event hooks.Event) {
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
