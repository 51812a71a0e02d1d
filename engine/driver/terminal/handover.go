package terminal

import (
	"time"

	"kaiwu/engine/claude/hooks"
	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/claude/screen"
	"kaiwu/engine/claude/transcript"
	"kaiwu/engine/driver"
	"kaiwu/engine/evidence"
)

// These are the steps by which a write to the box tells the ledger of a message's way. All run under the lock.

// stuckTime is how long the box may go on showing a message that the prompt hook has seen, before it counts as sent back.
const stuckTime = 3 * time.Second

// submission is the last message that was submitted. The ledger lets no other follow while this one could still come back.
type submission struct {
	message driver.Message
	outline prompt.Outline
	at      time.Time
	inTurn  bool
	// heard means that the prompt hook has seen it, and taken that Claude has recorded some prompt since.
	heard, taken bool
	// left means that the box has been seen without it, and back that it was there again afterwards.
	left, back bool
}

// submitting is called just before the submit keys. unseen says that part of the box is out of sight.
func (c *claude) submitting(message driver.Message, text string, keys uint64, unseen bool) {
	c.last = submission{message: message, outline: prompt.OutlineOf(text), at: time.Now(), inTurn: c.busy()}
	handed := handing(message, text)
	handed.Keys, handed.Unseen, handed.InTurn = keys, unseen, c.last.inTurn && message.To == ""
	c.report(handed)
}

func handing(message driver.Message, text string) evidence.Handed {
	handed := evidence.Handed{
		Message: message.ID, Conversation: message.Conversation, Typed: true,
		Text: text, Words: transcript.WordsOf(text), Command: prompt.Command(text),
	}
	if message.To != "" {
		handed.Passed = transcript.WordsOf(message.Text)
	}
	return handed
}

// withdraw is called when the submit keys are certain to have done nothing. Deliver's error tells the ledger.
func (c *claude) withdraw(driver.Message) { c.last = submission{} }

// submitted is called when the write is over.
func (c *claude) submitted(driver.Message) { c.last.left = c.last.left || !c.showsLast() }

func (c *claude) hookHasSeen(message driver.Message) bool {
	return c.last.message.ID == message.ID && c.last.heard
}

func (c *claude) showsLast() bool {
	return c.last.outline != "" && c.view.Box != nil && shows(*c.view.Box, c.last.outline)
}

// stillTakingIn reports whether Claude is not done with the last message, though its status file may say idle.
// It may be frozen, with the submit keys unread. Or the turn has ended while the prompt hooks of a steer run on.
func (c *claude) stillTakingIn() bool {
	if c.last.heard {
		return !c.last.taken && screen.Spins(c.frame.Grid)
	}
	return !c.last.left && c.showsLast()
}

// followSubmission reports what Claude keeps no record of: that a command has opened its screen, or that the message is in the box again.
func (c *claude) followSubmission() {
	if c.files.status.InCommand() && c.last.outline != "" && !c.last.taken {
		c.last.taken = true
		c.report(evidence.CommandScreen{Keys: c.frame.Keys})
	}
	last := &c.last
	switch {
	case last.outline == "" || last.back || c.box.writing || c.view.Box == nil:
	case !c.showsLast():
		last.left = true
	case last.left || last.heard && c.clock.overdue(last.at.Add(stuckTime)):
		last.back = true
		c.box.littered = c.box.littered || last.inTurn
		c.report(evidence.BackInBox{Message: last.message.ID, Keys: c.frame.Keys})
	}
}

// beginRecall returns what Claude's queue would put into the box, or nothing unless all of that is Kaiwu's.
func (c *claude) beginRecall() (text string) {
	c.readTranscript()
	c.tell()
	recalled := c.observer.Recall()
	for _, message := range recalled {
		text += textOf(message) + "\n"
	}
	c.recalling = len(recalled)
	return text
}

// recallIsRecorded reports whether each of those has either come back or run.
func (c *claude) recallIsRecorded() bool { return c.recalling <= 0 }

func (c *claude) endRecall() { c.recalling = 0 }

// settleAtExit is called once Claude has gone and its last records have been read.
// A missing record proves nothing here: even a Claude that ends in order may still ask the model.
func (c *claude) settleAtExit() {
	c.report(evidence.Ended{HookWaits: hooks.GuardTime})
	c.send(c.told)
}
