package headless

import (
	"os"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/hooks"
	"kaiwu/engine/claude/status"
	"kaiwu/engine/claude/transcript"
	"kaiwu/hosts/process"
)

// record follows the conversation's transcript.
type record struct {
	// follower and its reader are nil until there is a conversation.
	follower *transcript.Follower
	reader   *transcript.Reader
	entries  []api.Entry
	// pid is that of the last process that was found to be Claude itself.
	pid int
}

func (r *record) close() {
	if r.follower != nil {
		r.follower.Close()
	}
}

// Entries returns the recorded conversation.
func (c *Claude) Entries() []api.Entry { return c.record.entries }

// Follow makes this conversation the present one. Its transcript is looked for if it is not at path: the hooks may be turned off.
func (c *Claude) Follow(conversation, path string) {
	c.findProcess()
	if conversation == "" {
		return
	}
	same := conversation == c.Status.Conversation
	if follower := c.record.follower; follower != nil {
		if same {
			if follower.Hint(path) || !follower.Present() {
				c.read()
			}
			return
		}
		c.read() // its last records may be receipts
		follower.Close()
	}
	if !same {
		c.Status.Usage, c.turn.lastRecord, c.replies = api.Usage{}, "", replies{}
	}
	c.Status.Conversation = conversation
	c.record.follower = transcript.Follow(c.handle.ClaudeDir, conversation, path, func() { go c.Update(c.read) }, c.Observer.Notice)
	c.record.reader = c.record.follower.Reader()
	c.read()
}

func (c *Claude) read() {
	if follower := c.record.follower; follower != nil {
		events := follower.Read()
		c.Status.Transcript, c.Status.Dir = follower.Path(), follower.Dir(c.Status.Dir)
		c.record.entries = c.record.reader.Entries()
		before := c.Status.Usage
		c.Status.Usage = c.record.reader.Usage()
		c.Status.Usage.ContextWindow, c.Status.Usage.CostUSD = before.ContextWindow, max(before.CostUSD, c.Status.Usage.CostUSD)
		c.takeIn(events)
	}
	c.tellLog()
}

// FollowHook takes in what a hook says of where Claude is.
func (c *Claude) FollowHook(event hooks.Event) {
	if event.Agent != "" || (event.Name != hooks.SessionStart && event.Conversation != c.Status.Conversation) {
		return
	}
	// Later hooks name the folder of the last shell command.
	if event.Name == hooks.SessionStart && c.Status.Dir == "" {
		c.Status.Dir = event.Dir
	}
	c.Follow(event.Conversation, event.Transcript)
}

// NextProcess prepares for another process, and returns the conversation that it is to resume, if anything has been said yet.
func (c *Claude) NextProcess() (conversation string, err error) {
	if c.record.follower == nil {
		return "", nil
	}
	c.read()
	if c.record.follower.Lost() {
		c.Status.Problem = api.TranscriptGone.With(api.Args{Name: c.Launch.Name, Path: c.Status.Transcript})
		return "", c.Status.Problem
	}
	if info, err := os.Stat(c.Status.Dir); err == nil && info.IsDir() {
		c.Launch.Dir = transcript.StartDir(c.Status.Transcript, c.Status.Dir)
	} else {
		c.Status.Dir = "" // the next process says where it is
	}
	if !transcript.Said(c.record.entries) {
		return "", nil
	}
	// Between processes, nothing shows another Claude that the conversation is in use.
	if pid := status.Holder(c.handle.ClaudeDir, c.Status.Conversation, 0); pid != 0 {
		return "", api.ConversationOpen.With(api.Args{Count: pid})
	}
	return c.Status.Conversation, nil
}

// findProcess puts Claude's own process id in the place of a launcher script's.
func (c *Claude) findProcess() {
	if c.Status.PID == 0 || c.Status.PID == c.record.pid {
		return
	}
	if found, ok := status.Of(c.handle.ClaudeDir, c.Status.PID, c.handle.Started); ok {
		c.Status.PID, c.record.pid = found.PID, found.PID
	}
}

// Interrupt is Ctrl+C for Claude itself, to which a launcher script would not pass it on. It is called outside Update.
func (p *Process) Interrupt() {
	if found, ok := status.Of(p.claude.handle.ClaudeDir, p.PID, p.claude.handle.Started); ok {
		process.Identify(found.PID).Interrupt()
	} else {
		p.Child.Interrupt()
	}
}
