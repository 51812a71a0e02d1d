package ledger

import (
	"slices"

	"kaiwu/engine/api"
)

// actions returns what the user can do with a message, leaving out whatever would change nothing.
func (l *Ledger) actions(m *message) []api.QueueAction {
	actions := []api.QueueAction{}
	switch {
	case m.withClaude():
		return actions
	case m.Problem != nil && m.Problem.Code == api.UnknownCommand:
		actions = append(actions, api.SendAsText)
	case m.State != api.Held:
		actions = append(actions, api.Retry)
	case m.Stale || m.wait.couldGoNow:
		actions = append(actions, api.SendNow)
	}
	actions = append(actions, api.EditText)
	for _, move := range []api.QueueAction{api.MoveUp, api.MoveDown} {
		if m.State == api.Held && l.neighbour(m, move) >= 0 {
			actions = append(actions, move)
		}
	}
	return append(actions, api.Discard)
}

// neighbour returns the index of the next held message in the direction of the move, or -1.
func (l *Ledger) neighbour(m *message, move api.QueueAction) int {
	step := 1
	if move == api.MoveUp {
		step = -1
	}
	for i := slices.Index(l.messages, m) + step; i >= 0 && i < len(l.messages); i += step {
		if l.messages[i].State == api.Held {
			return i
		}
	}
	return -1
}

// couldGoNow reports whether Send now would get a waiting message to Claude, which it does by making it a steer.
func (l *Ledger) couldGoNow(m *message, claude Claude) bool {
	steer := *m
	steer.Delivery, steer.wait.patient = api.Steer, false
	now, _ := l.need(m, claude)
	then, _ := l.need(&steer, claude)
	return now == Nothing && then != Nothing
}
