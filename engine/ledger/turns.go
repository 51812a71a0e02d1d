package ledger

import (
	"cmp"
	"slices"

	"kaiwu/engine/api"
)

// Label gives an entry the id of the message that has claimed its record.
func (c *Claims) Label(entry *api.Entry) {
	if entry.Kind == api.UserEntry || entry.Kind == api.NoticeEntry { // a forwarded message is a notice to its teammate
		entry.Message = cmp.Or(c.Owner(entry.ID), entry.Message)
	}
}

// LastOfTurn returns the index of the entry that the latest turn has come to, or -1. Notices after it are not the turn's.
func LastOfTurn(log []api.Entry) int {
	for i, entry := range slices.Backward(log) {
		if entry.Kind != api.NoticeEntry || entry.Outcome != "" {
			return i
		}
	}
	return -1
}

// Conclude corrects the outcome of the latest turn, of which the records alone cannot tell whether it is over.
// A reply may yet be followed by more, and a turn that is over with no ending was interrupted.
func Conclude(last *api.Entry, over bool) {
	if last.Outcome = cmp.Or(last.Outcome, api.Interrupted); !over {
		last.Outcome = ""
	}
}

// TurnOf returns how the turn of a message ended. It has no Outcome until then. found is false if the log lacks the message.
// Messages that Claude took into the same turn share its ending.
func TurnOf(log []api.Entry, message string) (turn api.Turn, found bool) {
	at := len(log) - 1
	for at >= 0 && log[at].Message != message {
		at--
	}
	if at < 0 {
		return turn, false
	}
	for i, entry := range log[at:] {
		switch {
		case turn.Outcome != "" && (turn.Outcome == api.Completed || entry.Notice.Code == ""):
			return turn, true // only a notice such as that of a limit can add why a turn was cut short
		case entry.Kind == api.ToolEntry:
			turn.Ending = nil
		case i > 0 && (entry.Kind == api.AssistantEntry || entry.Kind == api.NoticeEntry):
			turn.Ending = append(turn.Ending, entry)
		}
		turn.Outcome = cmp.Or(turn.Outcome, entry.Outcome)
	}
	if turn.Outcome == "" {
		turn.Ending = nil
	}
	return turn, true
}
