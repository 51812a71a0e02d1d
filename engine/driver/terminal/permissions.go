package terminal

import (
	"slices"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/hooks"
	"kaiwu/engine/claude/permission"
	"kaiwu/engine/claude/screen"
	"kaiwu/engine/claude/status"
)

// permissions are the requests whose hooks are waiting. The terminal asks too, and the first answer wins.
type permissions struct {
	activity *status.Status

	open       []*askedByHook
	lastClosed time.Time
}

type askedByHook struct {
	request api.Request
	call    permission.Call
	// agent is empty for the lead. toolUse is the call's id, or empty if its PreToolUse hook was not seen.
	agent, toolUse string
	// drawn is true once Claude has said that it is waiting in the terminal too.
	drawn bool
	// output gets what the hook prints; nil leaves the request to the terminal.
	output chan []byte
}

// close ends the hooks that match, with this output.
func (p *permissions) close(output []byte, matches func(*askedByHook) bool) {
	p.open = slices.DeleteFunc(p.open, func(asked *askedByHook) bool {
		if !matches(asked) {
			return false
		}
		asked.output <- output
		p.lastClosed = time.Now()
		return true
	})
}

// answer reports whether a hook was waiting for this answer. Nothing else ever makes a hook print a decision.
func (p *permissions) answer(answer api.Answer) bool {
	isAnswered := func(asked *askedByHook) bool { return asked.request.ID == answer.Request }
	i := slices.IndexFunc(p.open, isAnswered)
	if i >= 0 {
		p.close(hooks.Decide(p.open[i].call.Decide(answer)), isAnswered)
	}
	return i >= 0
}

// closeAnswered notices a yes in the terminal, after which Claude leaves the hook running.
func (p *permissions) closeAnswered() {
	now := p.activity
	for _, asked := range p.open {
		asked.drawn = asked.drawn || (now.Activity == status.Waiting && !now.InCommand() && (asked.agent == "" || !p.leadIsAsking()))
	}
	if now.Activity == status.Idle || now.Activity == status.Busy {
		p.close(nil, func(asked *askedByHook) bool { return asked.drawn })
	}
}

// leaveHiddenToTerminal is for a user who is at the terminal. Claude draws
// a background subagent's request only once no hook is waiting for it.
func (p *permissions) leaveHiddenToTerminal() {
	p.close(nil, func(asked *askedByHook) bool { return asked.agent != "" && !asked.drawn })
}

func (p *permissions) leadIsAsking() bool {
	return slices.ContainsFunc(p.open, func(asked *askedByHook) bool { return asked.agent == "" })
}

// mayBeOnScreen reports whether the dialog on the screen is, or may be, one that a waiting hook stands for.
func (p *permissions) mayBeOnScreen() bool {
	return slices.ContainsFunc(p.open, func(asked *askedByHook) bool { return asked.agent == "" || asked.drawn })
}

// requests is given the dialog on the screen, if there is one.
func (p *permissions) requests(shown *screen.Dialog) (requests []api.Request) {
	for _, asked := range p.open {
		requests = append(requests, asked.request)
	}
	// A hook is not told why Claude asks. With a single request, the dialog on the screen belongs to it, and says why.
	if len(p.open) == 1 && p.open[0].drawn && shown != nil {
		requests[0].Reason = shown.Reason
	}
	return requests
}
