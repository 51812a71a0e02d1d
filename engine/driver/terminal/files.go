package terminal

import (
	"log/slog"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/filewatch"
	"kaiwu/engine/claude/hooks"
	"kaiwu/engine/claude/status"
	"kaiwu/engine/claude/teams"
	"kaiwu/engine/claude/transcript"
	"kaiwu/engine/driver"
)

// files follows Claude's status file and transcript.
type files struct {
	status     status.Status
	statusPath string
	reader     *transcript.Reader
	recorded   []api.Entry
	// dir is the folder that Claude works in, once it has said so.
	dir string

	stopStatus, stopTranscript func()
}

func (f *files) close() {
	for _, stop := range []func(){f.stopStatus, f.stopTranscript} {
		if stop != nil {
			stop()
		}
	}
}

func (c *claude) watch(path string, read func()) (stop func()) {
	stop, err := filewatch.Watch(path, func() { go c.update(read) })
	if err != nil {
		slog.Error("watching a file of Claude's", "path", path, "error", err)
		c.problem = api.WatchFailed.With(api.Args{Path: path, Detail: err.Error()})
	}
	return stop
}

func (c *claude) watchStatus() {
	c.files.statusPath = status.Path(c.handle.ClaudeDir, c.frame.PID)
	c.files.stopStatus = c.watch(c.files.statusPath, c.readStatus)
	c.readStatus()
}

func (c *claude) readStatus() {
	now, err := status.Read(c.files.statusPath)
	if err != nil || time.UnixMilli(now.StartedAt).Before(c.handle.Started.Add(-time.Second)) {
		return // half written, or left by an earlier process with this id
	}
	before := c.files.status
	c.files.status = now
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
	return c.turn.background || teams.Led(c.handle.ClaudeDir, c.frame.PID)
}

// openConversation follows another transcript. An empty path is looked for.
func (c *claude) openConversation(id, path string) {
	if path == "" {
		path = c.findTranscript(id)
	}
	if id == c.conversation && path == c.transcriptPath && c.files.reader != nil {
		return
	}
	if c.files.reader != nil {
		c.readTranscript() // its last records may be receipts
		if c.files.stopTranscript != nil {
			c.files.stopTranscript()
		}
	}
	c.conversation, c.transcriptPath, c.streams = id, path, streams{}
	c.files.reader, c.files.recorded, c.files.stopTranscript = nil, nil, nil
	if path != "" {
		c.files.reader = transcript.NewReader(path)
		c.files.stopTranscript = c.watch(path, c.readTranscript)
	}
	c.readTranscript()
}

func (c *claude) findTranscript(id string) string {
	if id == c.conversation {
		return c.transcriptPath
	}
	return transcript.Find(c.handle.ClaudeDir, id)
}

func (c *claude) readTranscript() {
	if c.files.reader != nil {
		events, err := c.files.reader.Read()
		if err != nil {
			slog.Warn("reading a transcript", "session", c.session, "error", err)
		}
		// Without this, a message could show as delivered while its turn does not show yet.
		c.readStatus()
		for _, event := range events {
			c.record(event)
		}
		c.files.recorded = c.files.reader.Entries()
	}
	c.tellLog()
}

func (c *claude) tellLog() { c.observer.Log(c.files.recorded, c.streams.entries()) }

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

// pid is the process id of Claude itself.
func (c *claude) pid() int { return c.frame.PID }

// followHook takes in what every hook says of where Claude is.
func (c *claude) followHook(event hooks.Event) {
	if event.Agent == "" && event.Name == hooks.SessionStart {
		c.files.dir = event.Dir
	}
}
