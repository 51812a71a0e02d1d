package terminal

import (
	"cmp"
	"log/slog"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/hooks"
	"kaiwu/engine/claude/status"
	"kaiwu/engine/claude/teams"
	"kaiwu/engine/claude/transcript"
	"kaiwu/engine/driver"
	"kaiwu/hosts/process"
)

// files follows Claude's status file and transcript.
type files struct {
	// tracker is nil until the relay has named its program.
	tracker *status.Tracker
	status  status.Status
	// process is Claude itself, once it has a status. The relay's program may be a launcher script.
	process process.ID

	// follower and its reader are nil until there is a conversation.
	follower *transcript.Follower
	reader   *transcript.Reader
	recorded []api.Entry
	// dir is the folder that Claude works in, once it has said so.
	dir string
}

func (f *files) close() {
	if f.tracker != nil {
		f.tracker.Close()
	}
	if f.follower != nil {
		f.follower.Close()
	}
}

// locate waits for the conversation, because a Claude that resumes one may be on its way into a worktree.
func (f *files) locate() {
	if f.follower != nil {
		f.dir = f.follower.Dir(f.status.Dir)
	}
}

func (c *claude) watchStatus() {
	var err error
	c.files.tracker, err = status.Track(c.handle.ClaudeDir, c.frame.PID, c.handle.Started, func() { go c.update(c.readStatus) })
	if err != nil {
		slog.Error("watching Claude's status", "session", c.session, "error", err)
		c.problem = api.WatchFailed.With(api.Args{Path: c.handle.ClaudeDir, Detail: err.Error()})
	}
	c.readStatus()
}

func (c *claude) readStatus() {
	if c.files.tracker == nil {
		return
	}
	now, ok := c.files.tracker.Read()
	if !ok {
		return
	}
	if now.PID != c.files.process.PID {
		c.files.process = process.Identify(now.PID)
	}
	before := c.files.status
	c.files.status = now
	c.files.locate()
	switch {
	case now.Activity == status.Idle:
		c.turn.end(now.Since())
		c.tools.forgetBefore(now.Since())
	case now.Activity == status.Busy && (before.Activity == status.Idle || before.Activity == status.Unknown) && !c.hasCompany():
		c.turn.begin(now.Since().Add(time.Nanosecond)) // a turn can begin in the millisecond that the last one ended
	}
}

// hasCompany reports whether somebody other than the lead may be what makes Claude busy. Hooks and records then tell of the lead's turns.
func (c *claude) hasCompany() bool {
	return c.turn.background || teams.Led(c.handle.ClaudeDir, c.pid())
}

// openConversation makes this conversation the present one. Its transcript is looked for if it is not at path.
func (c *claude) openConversation(id, path string) {
	if id == "" {
		return
	}
	if c.files.follower != nil {
		if id == c.conversation {
			c.hintAtTranscript(path)
			return
		}
		c.readTranscript() // its last records may be receipts
		c.files.follower.Close()
	}
	c.conversation, c.streams = id, streams{}
	c.files.follower = transcript.Follow(c.handle.ClaudeDir, id, path, func() { go c.update(c.readTranscript) }, c.observer.Notice)
	c.files.reader = c.files.follower.Reader()
	c.readTranscript()
}

func (c *claude) hintAtTranscript(path string) {
	if c.files.follower.Hint(path) {
		c.readTranscript()
	}
}

func (c *claude) readTranscript() {
	if c.files.follower != nil {
		events := c.files.follower.Read()
		c.transcriptPath = c.files.follower.Path()
		// Without this, a message could show as delivered while its turn does not show yet.
		c.readStatus()
		c.files.locate()
		for _, event := range events {
			c.record(event)
		}
		c.files.recorded = c.files.reader.Entries()
	}
	c.tellLog()
}

func (c *claude) enterConversation(event hooks.Event) {
	if event.Resumed() && event.Conversation != c.conversation {
		if pid := status.Holder(c.handle.ClaudeDir, event.Conversation, c.frame.PID); pid != 0 {
			c.end(driver.Exit{Failed: true, Problem: api.ConversationOpen.With(api.Args{Count: pid})})
			return
		}
	}
	c.ready, c.hooksHeard = true, true
	c.openConversation(event.Conversation, event.Transcript)
}

// pid is the process id of Claude itself, or until that is known, of what starts it.
func (c *claude) pid() int { return cmp.Or(c.files.status.PID, c.frame.PID) }

// followHook takes in what every hook says of where Claude is.
func (c *claude) followHook(event hooks.Event) {
	if event.Agent != "" {
		return
	}
	// The status may be that of another Claude which the launcher has run, before this one or beside it.
	if c.files.tracker != nil && (event.Name == hooks.SessionStart || event.Conversation != c.files.status.Conversation) {
		c.files.tracker.Forget()
		c.readStatus()
	}
	if c.files.follower != nil && event.Conversation == c.conversation {
		c.hintAtTranscript(event.Transcript)
	}
}
