// Package evidence is what a runtime can see of the messages on their way. The ledger draws the conclusions.
package evidence

import (
	"time"

	"kaiwu/engine/api"
)

// Evidence is one of the types in this package.
type Evidence interface{ isEvidence() }

// Words is a text without what Claude is known to change on the way: spacing, invisible characters and escapes.
type Words string

// Handed says that Claude is about to be given a message, and by what it can be recognised afterwards.
type Handed struct {
	Message string
	// Name is the id under which Claude gets it. A terminal has no way to give one.
	Name string
	// Text is what the lead is given, and Command the /name that it begins with.
	Text    string
	Words   Words
	Command string
	// Passed is what a teammate is to be told. It is empty in a message for the lead.
	Passed Words

	// Typed means that it goes through the input box, so that a Prompt follows before it can run.
	Typed bool
	// Conversation is the one that it was written for.
	Conversation string
	// Keys is the count of the user's keys so far, and Unseen says that part of the box was out of sight.
	Keys   uint64
	Unseen bool
	// InTurn means that Claude was busy, so the message has to wait there.
	InTurn bool
	// Adopted means that an earlier engine handed it over, and took along what it had seen since.
	Adopted bool
}

// Prompt is a text that Claude is about to run or queue. It waits for a Verdict.
type Prompt struct {
	Words        Words
	Conversation string
	Keys         uint64
	// Machine means that it looks like one of the prompts that Claude gives itself.
	Machine bool
}

// Verdict says whose Prompt it is, and whether it has to be stopped.
type Verdict struct {
	// Message is empty if the prompt is none of Kaiwu's.
	Message string
	// Mixed: other text has got into the message. Misplaced: it would reach the wrong agent or conversation.
	Mixed, Misplaced bool
}

// Record is something that Claude has written down about a prompt.
type Record struct {
	Kind RecordKind
	// ID is the same each time that the record is read. If the log has an entry for it, this is the entry's id.
	ID   string
	Time time.Time
	// Name is the id under which the prompt was sent, if Claude says.
	Name    string
	Words   Words
	Command string
	// Text is how the log shows the prompt, or for Blocked, the reason.
	Text string
	// Agent is the teammate that was Told.
	Agent string
	// Keys is the count of the user's keys when the record was read.
	Keys uint64
	// Machine is as in Prompt.
	Machine bool
}

// RecordKind says what happened to a prompt.
type RecordKind int

// The kinds of record.
const (
	// Received: a Claude with no terminal has read its next message. The record does not say which.
	Received RecordKind = iota + 1
	// Enqueued: the prompt waits in the queue of Claude's terminal.
	Enqueued
	// PulledBack: it has left that queue for the input box.
	PulledBack
	// Ran: it began a turn, or joined one.
	Ran
	// CommandRan: Claude ran it as a command. An alias is recorded under the command's real name.
	CommandRan
	// UnknownCommand: Claude dropped it.
	UnknownCommand
	// Blocked: a hook stopped it. Words may be missing, or be those of several prompts that waited together.
	Blocked
	// Told: it reached a teammate. ToldAmongOthers: it did so with words of Claude's around it.
	Told
	ToldAmongOthers
)

// Acknowledged is Claude's own word that it has read the message with this Name, or has Started on it.
// It is no receipt, because a hook can still stop the message.
type Acknowledged struct {
	Name    string
	Started bool
}

// Withdrawn says that Claude is certain not to run a message.
type Withdrawn struct{ Message string }

// Rejected says that the runtime stopped a message before it ran.
type Rejected struct {
	Message string
	Problem *api.Problem
}

// Handled says that the runtime did what a command asked for, without Claude.
type Handled struct{ Message string }

// Submitted is the relay's word, after a break in the link, that no attempt begun after UpTo got its submit keys.
type Submitted struct{ UpTo time.Time }

// BackInBox says that the input box shows the last message again, after it was submitted.
type BackInBox struct {
	Message string
	Keys    uint64
	// Aborted means that Kaiwu has interrupted the turn, which explains it.
	Aborted bool
}

// CommandScreen says that Claude shows the screen of a command, whose record comes only when that closes.
type CommandScreen struct{ Keys uint64 }

// Restarted says that Claude has started, perhaps for the second time. CausedBy tells which commands do that.
type Restarted struct{ CausedBy func(command string) bool }

// ConversationEnded says that Claude has left its conversation. CausedBy tells which commands do that.
type ConversationEnded struct{ CausedBy func(command string) bool }

// Ended says that a process of Claude's is gone, and that all of its records have been reported.
// The zero value proves nothing about the messages that it had.
type Ended struct {
	// HookWaits is how long a prompt hook waits for the engine before it lets the prompt pass unseen.
	HookWaits time.Duration
	// Announced means that this Claude acknowledged every message that it started.
	Announced bool
	// Finished means that it ended by itself, after its turn.
	Finished bool

	// Closed means that the transcript ends with the record that Claude writes at an orderly exit.
	Closed bool
	// InOrder is when this process ended in order, Worked when it was last in a turn, and Wrote when the transcript last changed.
	InOrder, Worked, Wrote time.Time
}

func (Handed) isEvidence()            {}
func (Record) isEvidence()            {}
func (Acknowledged) isEvidence()      {}
func (Withdrawn) isEvidence()         {}
func (Rejected) isEvidence()          {}
func (Handled) isEvidence()           {}
func (Submitted) isEvidence()         {}
func (BackInBox) isEvidence()         {}
func (CommandScreen) isEvidence()     {}
func (Restarted) isEvidence()         {}
func (ConversationEnded) isEvidence() {}
func (Ended) isEvidence()             {}
