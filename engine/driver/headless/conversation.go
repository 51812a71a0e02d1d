package headless

import (
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/hooks"
	"kaiwu/engine/claude/status"
	"kaiwu/engine/claude/stream"
	"kaiwu/engine/claude/transcript"
	"kaiwu/engine/driver"
	"kaiwu/engine/evidence"
)

// Conversation follows the transcript, and shows replies until the transcript has them. It belongs inside Update.
type Conversation struct {
	handle   handle
	status   *driver.Status
	turns    *Turns
	reporter *driver.Reporter
	notice   func(*api.Problem)
	// changed asks for a read from outside Update, and does not block.
	changed func()

	// follower is nil until there is a conversation.
	follower *transcript.Follower
	entries  []api.Entry
	replies  replies
	// awaited is the id of the newest record that the output has announced, until the transcript has it.
	awaited string
	// pid is that of the last process that was found to be Claude itself.
	pid int
}

// Entries returns the recorded conversation.
func (c *Conversation) Entries() []api.Entry { return c.entries }

// Follow makes this conversation the present one. Its transcript is looked for if it is not at path: the hooks may be turned off.
func (c *Conversation) Follow(conversation, path string) {
	c.findProcess()
	if conversation == "" {
		return
	}
	same := conversation == c.status.Conversation
	if c.follower != nil {
		if same {
			if c.follower.Hint(path) || !c.follower.Present() {
				c.read()
			}
			return
		}
		c.read() // its last records may show that a message ran
		c.follower.Close()
	}
	if !same {
		c.status.Usage, c.awaited, c.replies = api.Usage{}, "", replies{}
	}
	c.status.Conversation = conversation
	c.follower = transcript.Follow(c.handle.ClaudeDir, conversation, path, c.changed, c.notice)
	c.read()
}

// FollowHook takes in what a hook says of where Claude is.
func (c *Conversation) FollowHook(event hooks.Event) {
	if event.Agent != "" || (event.Name != hooks.SessionStart && event.Conversation != c.status.Conversation) {
		return
	}
	// Later hooks name the folder of the last shell command.
	if event.Name == hooks.SessionStart && c.status.Dir == "" {
		c.status.Dir = event.Dir
	}
	c.Follow(event.Conversation, event.Transcript)
}

// Settle gives up waiting for the transcript: what it lacks now, it may never get.
func (c *Conversation) Settle() {
	c.Follow(c.status.Conversation, "")
	c.read()
	c.awaited, c.turns.awaited, c.replies = "", false, replies{}
	c.reportLog()
}

func (c *Conversation) hear(event stream.Event) {
	switch event.Kind {
	case stream.TurnBegan:
		c.Follow(event.Conversation, "")
	case stream.Finished:
		if !c.has(event.ID) {
			c.awaited = event.ID
		}
		fallthrough
	case stream.TurnEnded:
		c.Follow(c.status.Conversation, "") // the transcript may only now have come into being
	}
	if c.replies.hear(event) {
		c.reportLog()
	}
}

func (c *Conversation) has(record string) bool {
	return c.follower != nil && c.follower.Reader().Has(record)
}

// closedInOrder reports whether the transcript ends with the record that Claude writes at an orderly exit.
func (c *Conversation) closedInOrder() bool { return c.follower != nil && c.follower.Reader().Closed() }

func (c *Conversation) read() {
	if c.follower != nil {
		events, reader := c.follower.Read(), c.follower.Reader()
		c.status.Transcript, c.status.Dir = c.follower.Path(), c.follower.Dir(c.status.Dir)
		c.entries = reader.Entries()
		before := c.status.Usage
		c.status.Usage = reader.Usage()
		c.status.Usage.ContextWindow, c.status.Usage.CostUSD = before.ContextWindow, max(before.CostUSD, c.status.Usage.CostUSD)
		if c.has(c.awaited) {
			c.awaited = ""
		}
		for _, event := range events {
			c.report(event)
		}
	}
	c.reportLog()
}

// report passes on what a new record says about a prompt.
func (c *Conversation) report(event transcript.Event) {
	if event.Time.Before(c.handle.Started.Truncate(time.Millisecond)) {
		return // history that a resume brought along
	}
	switch record := event.Evidence(); {
	case record.Kind == 0, record.Kind == evidence.Enqueued && record.Machine:
	case record.Kind == evidence.Enqueued:
		// Without a terminal every message passes through the queue, and the record has no text for one with images.
		record.Kind = evidence.Received
		c.reporter.Add(record)
	default:
		c.turns.promptUnrecorded = false
		c.reporter.Add(record)
	}
}

func (c *Conversation) reportLog() {
	log := driver.Log{Recorded: c.entries}
	if !c.turns.promptUnrecorded { // no reply shows before its prompt
		log.Streaming = c.replies.unrecorded(c.entries, c.has)
	}
	c.reporter.SetLog(log)
}

// toResume returns the conversation that another process is to resume, or "" if nothing has been said yet.
func (c *Conversation) toResume() (string, error) {
	if !transcript.Said(c.entries) {
		return "", nil
	}
	// Between processes, nothing shows another Claude that the conversation is in use.
	if pid := status.Holder(c.handle.ClaudeDir, c.status.Conversation, 0); pid != 0 {
		return "", api.ConversationOpen.With(api.Args{PID: pid})
	}
	return c.status.Conversation, nil
}

// findProcess puts Claude's own process id in the place of a launcher script's.
func (c *Conversation) findProcess() {
	if c.status.PID == 0 || c.status.PID == c.pid {
		return
	}
	if found, ok := status.Of(c.handle.ClaudeDir, c.status.PID, c.handle.Started); ok {
		c.status.PID, c.pid = found.PID, found.PID
	}
}

func (c *Conversation) close() {
	if c.follower != nil {
		c.follower.Close()
	}
}
