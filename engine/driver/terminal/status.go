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

// takesInput waits for the input box too: the first hook comes before it is drawn.
func (c *claude) takesInput() bool { return c.ready && (c.dialog.boxSeen || c.adopted) }

func (c *claude) busy() bool {
	// Between a turn and the next one from its own queue, Claude is idle for a moment.
	return c.view.Queued || (c.files.status.Activity != status.Idle && c.turn.began.After(c.turn.ended))
}

func (c *claude) status() driver.Status {
	obstacle := c.obstacle()
	now := driver.Status{
		Ready: c.takesInput(), Busy: c.busy(), Obstacle: obstacle, Deciding: c.deciding(), Requests: c.requests(),
		Problem: cmp.Or(c.link.problem, c.problem, c.box.problem), Dir: c.files.dir, PID: c.pid(), Host: string(c.handle.Terminal.Kind), Controls: c.controls,
		Can:          api.Capabilities{Attach: true, LiveControls: c.handle.LiveControls},
		Conversation: c.conversation, Transcript: c.transcriptPath,
		ShowsQueue: c.view.Queued, BetweenTurns: c.betweenTurns(), TurnRecorded: !c.busy() && c.turn.recorded(&c.clock),
		MayHold: !c.takesInput() || c.link.problem != nil || c.files.status.Activity == status.Waiting || !c.busy() && c.stillTakingIn(),
	}
	if c.files.reader != nil {
		now.Usage = c.files.reader.Usage()
	}
	if draft, ok := c.draft(); ok && obstacle == api.ForDraft {
		now.Draft = &draft
	}
	return now
}

// obstacle returns what keeps a message from being written now.
func (c *claude) obstacle() api.Reason {
	_, hasDraft := c.draft()
	switch {
	case c.link.problem != nil:
		return api.ForLink
	case !c.takesInput() && c.view.Dialog == nil:
		return api.ForStarting
	case c.steering:
		return api.ForBusy
	case c.atDialog():
		return api.ForDialog
	case hasDraft:
		return api.ForDraft
	case !c.clock.past(c.frame.LastKey.Add(typistsPause)):
		return cmp.Or(c.told.Obstacle, api.ForDraft)
	case !c.clock.past(c.box.restUntil):
		return api.ForBusy
	}
	return ""
}

// atDialog reports whether keys could go anywhere but to the lead's input box.
func (c *claude) atDialog() bool {
	return !boxIsOpen(c.view) || c.files.status.Activity == status.Waiting || c.leadIsAsking()
}
