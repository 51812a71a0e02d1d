package headless

import (
	"cmp"
	"log/slog"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/filewatch"
	"kaiwu/engine/claude/hooks"
	"kaiwu/engine/claude/transcript"
)

// record follows the conversation's transcript.
type record struct {
	reader  *transcript.Reader
	entries []api.Entry
	stop    func()
}

func (r *record) close() {
	if r.stop != nil {
		r.stop()
	}
}

// Entries returns the recorded conversation.
func (c *Claude) Entries() []api.Entry { return c.record.entries }

// Follow makes this conversation the present one. An empty path is looked for, in case the hooks are turned off.
func (c *Claude) Follow(conversation, path string) {
	same := conversation == c.Status.Conversation
	if conversation == "" || (same && c.record.reader != nil && cmp.Or(path, c.Status.Transcript) == c.Status.Transcript) {
		return
	}
	if path == "" {
		path = transcript.Find(c.handle.ClaudeDir, conversation)
	}
	if same && path == "" {
		return
	}
	if c.record.reader != nil {
		c.read() // its last records may be receipts
		c.record.close()
	}
	if !same {
		c.Status.Usage, c.turn.lastRecord, c.replies = api.Usage{}, "", replies{}
	}
	c.Status.Conversation, c.Status.Transcript, c.record = conversation, path, record{}
	if path != "" {
		var err error
		c.record.reader = transcript.NewReader(path)
		if c.record.stop, err = filewatch.Watch(path, func() { go c.Update(c.read) }); err != nil {
			c.Observer.Notice(api.WatchFailed.With(api.Args{Path: path, Detail: err.Error()}))
		}
	}
	c.read()
}

func (c *Claude) read() {
	if reader := c.record.reader; reader != nil {
		events, err := reader.Read()
		if err != nil {
			slog.Warn("reading a transcript", "session", c.Launch.Session, "error", err)
		}
		c.record.entries = reader.Entries()
		before := c.Status.Usage
		c.Status.Usage = reader.Usage()
		c.Status.Usage.ContextWindow, c.Status.Usage.CostUSD = before.ContextWindow, max(before.CostUSD, c.Status.Usage.CostUSD)
		c.takeIn(events)
	}
	c.tellLog()
}

// FollowHook takes in what a hook says of where Claude is.
func (c *Claude) FollowHook(event hooks.Event) {
	if event.Name == hooks.SessionStart && event.Agent == "" {
		c.Follow(event.Conversation, event.Transcript)
	}
}
