package terminal

import (
	"time"

	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/claude/screen"
	"kaiwu/engine/claude/status"
	"kaiwu/engine/claude/transcript"
	"kaiwu/engine/driver"
	"kaiwu/engine/evidence"
	"kaiwu/internal/deadline"
)

// stuckTime is how long the box may go on showing a message that the prompt hook has seen, before it counts as sent back.
const stuckTime = 3 * time.Second

// submissions follows the last message from the submit keys until Claude has taken it in, and reports the evidence.
// One is enough, because the ledger lets no other follow while that one could still come back into the box.
type submissions struct {
	reporter *driver.Reporter
	display  *display
	activity *status.Status
	turn     *turn
	box      *inputBox
	clock    *deadline.Clock

	last submission
	// writingBehind means that the latest write was of a message that has to follow others in Claude's queue.
	writingBehind bool
	// recalling counts the prompts that are being taken back out of that queue, until their records come.
	recalling int
}

// submission is a message whose submit keys were pressed. Its zero value stands for none.
type submission struct {
	message driver.Message
	outline prompt.Outline
	at      time.Time
	inTurn  bool
	// heard means that the prompt hook has seen it, and taken that Claude has recorded some prompt since.
	heard, taken bool
	// left means that the box has been seen without it, and back that it was there again afterwards.
	left, back bool
	// onScreen means that it is a command whose screen is up.
	onScreen bool
}

// beginWrite reports whether the message may be written now. It may not if it could overtake one in Claude's queue.
func (s *submissions) beginWrite(message driver.Message) bool {
	s.writingBehind = message.Behind
	return !message.Behind || !s.turn.inGap()
}

// couldOvertake reports whether a message that has to follow others is still on its way into Claude's queue.
func (s *submissions) couldOvertake() bool {
	arrived := s.last.outline == "" || s.last.heard || s.last.taken || s.last.back
	return s.writingBehind && (s.box.writing || !arrived)
}

// begin is called just before the submit keys. unseen says that part of the box is out of sight.
func (s *submissions) begin(message driver.Message, text string, keys uint64, unseen bool) {
	s.last = submission{message: message, outline: prompt.OutlineOf(text), at: time.Now(), inTurn: s.turn.busy()}
	handed := handing(message, text)
	handed.Keys, handed.Unseen, handed.InTurn = keys, unseen, s.last.inTurn && message.To == ""
	s.reporter.Add(handed)
}

// adopt is begin for a message that an earlier engine handed over.
func (s *submissions) adopt(message driver.Message) {
	handed := handing(message, textOf(message))
	handed.Adopted = true
	s.reporter.Add(handed)
	s.last = submission{message: message, outline: prompt.OutlineOf(handed.Text), at: time.Now(), heard: true}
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

// withdraw is called when the submit keys are certain to have done nothing. The ledger learns that from Deliver's error.
func (s *submissions) withdraw() { s.last = submission{} }

func (s *submissions) endWrite() { s.last.left = s.last.left || !s.inBox() }

// hear notes that the prompt hook has seen the message with this id, which is empty for a prompt of the user's.
func (s *submissions) hear(message string) {
	s.last.heard = s.last.heard || message != "" && message == s.last.message.ID
}

func (s *submissions) hookHasSeen(message driver.Message) bool {
	return s.last.message.ID == message.ID && s.last.heard
}

// commandOnScreen returns the id of the message whose command shows a screen, or "".
func (s *submissions) commandOnScreen() string {
	if !s.last.onScreen {
		return ""
	}
	return s.last.message.ID
}

func (s *submissions) awaitsHook() bool { return s.last.outline != "" && !s.last.heard }

func (s *submissions) inBox() bool {
	box := s.display.view.Box
	return s.last.outline != "" && box != nil && shows(*box, s.last.outline)
}

// record reports what the transcript says about a prompt.
func (s *submissions) record(event transcript.Event) {
	record := event.Evidence()
	if record.Kind == 0 {
		return
	}
	record.Keys = s.display.keys()
	s.reporter.Add(record)
	s.last.taken = s.last.taken || !event.Time.Before(s.last.at.Truncate(time.Millisecond))
	if event.Kind != transcript.Enqueued {
		s.recalling--
	}
}

// stillTakingIn reports whether Claude is not done with the last message, though its status file may say idle. Claude may be
// frozen, with the submit keys unread. Or the turn has ended while the prompt hooks run on for a message that was sent during it.
func (s *submissions) stillTakingIn() bool {
	if s.last.heard {
		return !s.last.taken && screen.Spins(s.display.frame.Grid)
	}
	return !s.last.left && s.inBox()
}

// follow reports what Claude keeps no record of: that a command has opened its screen, or that the message is in the box again.
func (s *submissions) follow() {
	last := &s.last
	if s.activity.InCommand() && last.outline != "" && !last.taken {
		last.taken, last.onScreen = true, prompt.Command(last.message.Text) != ""
		s.reporter.Add(evidence.CommandScreen{Keys: s.display.keys()})
	}
	last.onScreen = last.onScreen && s.activity.InCommand()
	switch {
	case last.outline == "" || last.back || s.box.writing || s.display.view.Box == nil:
	case !s.inBox():
		last.left = true
	case last.left || last.heard && s.clock.Overdue(last.at.Add(stuckTime)):
		last.back = true
		s.box.littered = s.box.littered || last.inTurn
		s.reporter.Add(evidence.BackInBox{Message: last.message.ID, Keys: s.display.keys(), Aborted: s.box.aborted})
	}
}
