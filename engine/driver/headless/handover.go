package headless

import (
	"crypto/sha256"
	"time"

	"github.com/google/uuid"

	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/claude/stream"
	"kaiwu/engine/claude/transcript"
	"kaiwu/engine/driver"
	"kaiwu/engine/evidence"
	"kaiwu/internal/tether"
)

// Prepare returns a message as Claude is to get it. It can be called anywhere.
func Prepare(message driver.Message) evidence.Handed {
	handed := evidence.Handed{Message: message.ID, Name: NameOf(message)}
	if message.To != "" {
		handed.Passed, message.Text = transcript.WordsOf(message.Text), transcript.Forward(message.To, message.Text)
	}
	handed.Text = stream.Prepare(transcript.WithExtras(message.ID, message.Text, message.Extras), message.Literal)
	handed.Words, handed.Command = transcript.WordsOf(handed.Text), prompt.Command(handed.Text)
	return handed
}

// NameOf returns the id under which Claude gets an attempt. It is another for each attempt, or Claude would not run a retry.
// It can be called anywhere.
func NameOf(message driver.Message) string {
	prefix := NamePrefix(message.ID)
	return prefix + uuid.NewSHA1(uuid.Nil, []byte(message.Began.UTC().Format(time.RFC3339Nano))).String()[len(prefix):]
}

// NamePrefix begins the name of every attempt of a message, and so the id of its record. It can be called anywhere.
func NamePrefix(message string) string {
	sum := sha256.Sum256([]byte(message))
	return uuid.UUID(sum[:16]).String()[:len("xxxxxxxx-xxxx")]
}

// Hand is called before Claude gets the message. It fails if Claude is ending.
func (c *Claude) Hand(handed evidence.Handed) error {
	if c.ending {
		return driver.ErrNotNow
	}
	handed.InTurn, c.Turns.awaited = c.Turns.Running(), true
	c.Turns.promptUnrecorded = c.Turns.promptUnrecorded || !handed.InTurn && handed.Command == ""
	c.Reporter.Add(handed)
	return nil
}

// WithdrawMessage reports that Claude is certain not to run a message.
func (c *Claude) WithdrawMessage(id string) {
	c.Turns.awaited = false
	c.Reporter.Add(evidence.Withdrawn{Message: id})
}

// proofAtEnd says what the transcript and the process prove about the messages that Claude had not recorded when it went.
func (c *Claude) proofAtEnd() evidence.Ended {
	return evidence.Ended{
		Announced: c.acknowledges, Closed: c.Conversation.closedInOrder(),
		InOrder: tether.EndedInOrder(c.children.lockFile), Worked: c.Turns.marks.lastWorked(), Wrote: modified(c.Status.Transcript),
	}
}
