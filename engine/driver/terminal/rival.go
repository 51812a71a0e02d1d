package terminal

import (
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/status"
	"kaiwu/internal/deadline"
)

// rivalCheckEvery is how often a rival is looked for again. It is not Kaiwu's child, and if it is killed no file changes, so no event tells of its end.
const rivalCheckEvery = time.Second

// rival is another Claude that has the same conversation open, as after a /resume in the terminal.
// Both would write to one transcript, so messages wait until only one of them is left in it.
type rival struct {
	claudeDir string
	display   *display
	clock     *deadline.Clock

	// problem is nil while there is no rival.
	problem      *api.Problem
	conversation string
	checked      time.Time
}

// lookFor finds out whether another Claude has this conversation open.
func (r *rival) lookFor(conversation string) {
	r.problem, r.conversation, r.checked = nil, conversation, time.Now()
	if pid := status.Holder(r.claudeDir, conversation, r.display.frame.PID); pid != 0 {
		r.problem = api.ConversationOpen.With(api.Args{PID: pid})
	}
}

// follow notices that the rival has gone, or that this Claude has moved on to another conversation.
func (r *rival) follow(conversation string) {
	for r.problem != nil && (conversation != r.conversation || r.clock.Past(r.checked.Add(rivalCheckEvery))) {
		r.lookFor(conversation) // the next pass asks the clock for the check after this one
	}
}
