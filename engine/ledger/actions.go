package ledger

import (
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
		if m.State == api.Held && l.book.neighbour(m, move) >= 0 {
			actions = append(actions, move)
		}
	}
	return append(actions, api.Discard)
}
