package terminal

import (
	"cmp"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/status"
	"kaiwu/engine/driver"
)

// typistsPause is how long the user must have left the keys alone before Kaiwu writes.
const typistsPause = 200 * time.Millisecond

func (c *claude) status() driver.Status {
	ready, busy := c.readiness.takesInput(), c.turn.busy()
	now := driver.Status{
		Ready: ready, Busy: busy, Obstacle: c.obstacle(), Deciding: c.gate.deciding(), Requests: c.dialogs.requests(c.submissions.commandOnScreen()),
		Problem: cmp.Or(c.link.problem, c.rival.problem, c.readiness.problem, c.box.problem, c.bindings.problem),

		ShowsQueue: c.display.view.Queued, BetweenTurns: c.turn.inGap(), TurnRecorded: !busy && c.turn.recorded(),
		MayHold: !ready || c.link.problem != nil || c.activity.Activity == status.Waiting || !busy && c.submissions.stillTakingIn(),

		PID: c.files.pid(), Host: string(c.handle.Terminal.Kind), Controls: c.controls.inForce, Usage: c.files.usage(),
		Can:          api.Capabilities{Attach: true, LiveControls: c.handle.LiveControls},
		Conversation: c.files.conversation, Transcript: c.files.transcriptPath, Dir: c.files.dir,
	}
	if draft, ok := c.box.draft(); ok && now.Obstacle == api.ForDraft {
		now.Draft = &draft
	}
	return now
}

// obstacle returns what keeps a message from being written now.
func (c *claude) obstacle() api.Reason {
	_, hasDraft := c.box.draft()
	switch {
	case c.link.problem != nil:
		return api.ForLink
	case c.rival.problem != nil:
		return api.ForOtherClaude
	case !c.readiness.takesInput() && c.display.view.Dialog == nil:
		return api.ForStarting
	case c.controls.adjusting:
		return api.ForBusy
	case c.dialogs.inTheWay():
		return api.ForDialog
	case hasDraft:
		return api.ForDraft
	case !c.clock.Past(c.display.frame.LastKey.Add(typistsPause)):
		return cmp.Or(c.reporter.Told().Obstacle, api.ForDraft)
	case !c.clock.Past(c.keyboard.restUntil):
		return api.ForBusy
	}
	return ""
}

// accepts reports whether a message that was written for this conversation may go to Claude as it is now.
func (c *claude) accepts(conversation string) bool {
	return c.readiness.ready && c.files.conversation == conversation && c.rival.problem == nil
}

// hearOfNoLink implements linkHearer. With no frame to go by, it reports what Claude's own status file says.
func (c *claude) hearOfNoLink() {
	now := c.status()
	if own, found := status.Of(c.handle.ClaudeDir, c.handle.Terminal.Relay().PID, c.handle.Started); found {
		now.PID, now.Ready, now.Busy = own.PID, true, own.Activity != status.Idle
	}
	c.reporter.TellStatusOnly(now)
}
