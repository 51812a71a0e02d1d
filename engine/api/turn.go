package api

// WatchTurn follows a message until the turn that it ran in is over.
var WatchTurn = Stream[MessageRef, TurnChange]("watch.turn")

// MessageRef names a message, and whom it was sent to.
type MessageRef struct {
	Ref
	Message string `json:"message"`
	To      string `json:"to"` // Lead if empty
}

// TurnChange is a step of WatchTurn.
type TurnChange struct {
	Session Session `json:"session"`
	Turn    Turn    `json:"turn"`
	// Unrecorded means that the message is not pending, and has no turn to wait for: it is
	// a command that leaves no entry, or its conversation has been left.
	Unrecorded bool `json:"unrecorded,omitempty"`
	// Dropped means that the user discarded it, or pulled it back into the input box.
	Dropped bool `json:"dropped,omitempty"`
}

// Turn is how a turn ended. It is empty until then.
type Turn struct {
	Outcome Outcome `json:"outcome,omitempty"`
	// Ending has the replies and notices after the turn's last tool call.
	Ending []Entry `json:"ending,omitempty"`
}

// Working reports whether the lead, or the teammate or run that to names, is at work or waits for an answer.
func (s *Session) Working(to string) bool {
	if to == "" || to == Lead {
		return s.State != Idle
	}
	agent, _ := s.FindAgent(to)
	return agent.State == AgentWorking || agent.State == AgentWaiting
}
