package terminal

import (
	"cmp"
	"context"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/hooks"
	"kaiwu/engine/claude/status"
	"kaiwu/engine/claude/transcript"
	"kaiwu/engine/driver"
	"kaiwu/engine/evidence"
)

// hookPatience is how long Claude may show its input box before its hooks count as turned off.
const hookPatience = 10 * time.Second

// Hook implements driver.Process.
func (c *claude) Hook(ctx context.Context, payload []byte) (output []byte) {
	event := hooks.Parse(payload)
	// An engine that has just started may not have heard from the relay yet.
	c.await(context.WithoutCancel(ctx), hooks.GuardTime, func() bool { return c.relay != nil || c.link.problem != nil })
	c.update(func() { c.followHook(event) })
	switch event.Name {
	case hooks.PermissionRequest:
		return c.ask(ctx, event)
	case hooks.PreToolUse:
		c.admitTool(ctx, event)
	case hooks.UserPromptSubmit:
		c.update(func() { output = c.guardPrompt(event) })
	default:
		c.update(func() { c.hear(event) })
	}
	if event.Agent == "" && (event.Name == hooks.Stop || event.Name == hooks.StopFailure) {
		c.finishWriteBeforeGap(ctx)
	}
	return output
}

func (c *claude) hear(event hooks.Event) {
	switch event.Name {
	case hooks.PostToolUse, hooks.PostToolUseFailure:
		c.toolDone(event.ToolUseID)
	case hooks.SubagentStop:
		c.tools.forgetAgent(event.Agent)
	}
	if event.Agent != "" {
		return
	}
	c.learnControls(event)
	switch event.Name {
	case hooks.SessionStart:
		c.report(evidence.Restarted{CausedBy: hooks.RestartsClaude})
		c.enterConversation(event)
	case hooks.SessionEnd:
		if event.Conversation == c.conversation { // after a stall it can come behind the next SessionStart
			c.report(evidence.ConversationEnded{CausedBy: event.CausedBy})
			c.ready = c.ready && !event.Switching()
		}
	case hooks.PreCompact:
		c.turn.begin(time.Now())
	case hooks.MessageDisplay:
		if event.Conversation == c.conversation {
			c.streams.add(event)
			c.tellLog()
		}
	case hooks.Stop, hooks.StopFailure:
		c.turnStopped(event)
	}
}

func (c *claude) turnStopped(event hooks.Event) {
	c.turn.failed = event.Name == hooks.StopFailure
	c.turn.stopped, c.turn.background = time.Now(), len(event.BackgroundTasks) > 0
	c.readStatus()
	// Otherwise the status file says when it is over: one of the user's own hooks may yet prolong the turn.
	if c.turn.background || c.files.status.Activity == status.Unknown {
		c.turn.end(time.Now())
	}
	c.tools.forgetAgent("")
	c.problem = nil
	if event.LoggedOut() {
		c.problem = api.NotLoggedIn.With(api.Args{Detail: event.LastReply})
	}
	if event.Name == hooks.Stop && event.Conversation == c.conversation {
		c.streams.complete(event.LastReply)
		c.tellLog()
	}
}

func (c *claude) learnControls(event hooks.Event) {
	c.controls.Model = cmp.Or(event.ToModel, event.Model, c.controls.Model)
	c.controls.Effort = cmp.Or(event.Effort.Level, c.controls.Effort)
	if c.view.Mode == "" { // the marker, where there is one, is never behind
		c.controls.Mode = cmp.Or(event.Mode, c.controls.Mode)
	}
}

func (c *claude) readControlsOnScreen() {
	if !c.steering {
		c.controls = api.Controls{Mode: c.view.Mode, Effort: c.view.Effort}.Or(c.controls)
	}
}

// guardPrompt is the last guard of a write. It never blocks a prompt that is the user's alone.
func (c *claude) guardPrompt(event hooks.Event) []byte {
	if event.Agent != "" {
		return nil
	}
	c.learnControls(event)
	c.readStatus()
	if present := c.files.status.Conversation; present != "" && present == c.conversation && present != event.Conversation && (c.last.outline == "" || c.last.heard) {
		return nil // it is from before a stall, and its conversation has been left
	}
	c.ready, c.hooksHeard = true, true
	c.openConversation(event.Conversation, event.Transcript)
	c.tell()
	verdict := c.observer.Check(evidence.Prompt{
		Words: transcript.WordsOf(event.Prompt), Conversation: event.Conversation, Keys: c.frame.Keys, Machine: !event.Typed(),
	})
	c.last.heard = c.last.heard || verdict.Message != "" && verdict.Message == c.last.message.ID
	switch {
	case verdict.Mixed:
		return hooks.BlockPrompt(c.runtime.Say(blockedAsMixed.Err()))
	case verdict.Misplaced:
		c.box.littered = true
		return hooks.BlockPrompt(c.runtime.Say(blockedAsForeign.Err()))
	}
	c.streams.expectPrompt()
	c.turn.begin(time.Now())
	return nil
}

// expectHooks notices a Claude that takes input while its hooks stay silent. Time at start-up dialogs does not count.
// The start has failed if nobody has used that Claude yet. Once somebody may have, only they end it.
func (c *claude) expectHooks() {
	switch {
	case c.hooksHeard && c.problem != nil && c.problem.Code == api.HooksSilent:
		c.problem = nil
	case c.hooksHeard || c.ending != nil:
	case !boxIsOpen(c.view) || c.link.problem != nil:
		c.boxSince = time.Time{}
	default:
		c.boxSince = cmp.Or(c.boxSince, c.clock.now)
		if !c.clock.overdue(c.boxSince.Add(hookPatience)) {
			return
		}
		if c.problem = api.HooksSilent.Err(); !c.adopted && c.frame.Keys == 0 {
			c.end(driver.Exit{Failed: true, Problem: c.problem})
		}
	}
}
