package terminal

import (
	"context"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/hooks"
	"kaiwu/engine/claude/status"
	"kaiwu/engine/claude/transcript"
	"kaiwu/engine/driver"
	"kaiwu/engine/evidence"
)

// gapPatience bounds the time that the Stop hook waits for a write.
const gapPatience = 2 * time.Second

// listener takes Claude's hooks, passes what they say on to the parts that it concerns, and gives them their output.
type listener struct {
	guard    *guard
	reporter *driver.Reporter
	check    func(evidence.Prompt) evidence.Verdict
	say      func(*api.Problem) string
	// end makes Claude exit.
	end func(driver.Exit)

	display     *display
	activity    *status.Status
	readiness   *readiness
	turn        *turn
	permissions *permissions
	gate        *gate
	controls    *controls
	box         *inputBox
	submissions *submissions
	rival       *rival
	files       *files
	streams     *streams
}

// hook is called outside the lock.
func (l *listener) hook(ctx context.Context, payload []byte) (output []byte) {
	event := hooks.Parse(payload)
	l.guard.update(func() { l.files.followHook(event) })
	switch event.Name {
	case hooks.PermissionRequest:
		return l.ask(ctx, event)
	case hooks.PreToolUse:
		l.gate.admit(ctx, event)
	case hooks.UserPromptSubmit:
		l.guard.update(func() { output = l.checkPrompt(event) })
	default:
		l.guard.update(func() { l.hear(event) })
	}
	if event.Agent == "" && (event.Name == hooks.Stop || event.Name == hooks.StopFailure) {
		// After this hook Claude is idle for a moment, and a prompt that is submitted just then overtakes its queue.
		// So the hook waits for a write that is under way. No other write begins until the next turn has.
		l.guard.await(ctx, gapPatience, func() bool { return !l.submissions.couldOvertake() })
	}
	return output
}

// ask is called outside the lock. It keeps a PermissionRequest hook waiting until there is an answer.
func (l *listener) ask(ctx context.Context, event hooks.Event) []byte {
	call := event.Call()
	if call.HookMayNotAllow() {
		l.guard.update(func() { l.gate.claim(event) })
		return nil // Claude's own dialog becomes the request
	}
	asked := &askedByHook{request: call.Request(event.AgentName()), call: call, agent: event.Agent, output: make(chan []byte, 1)}
	l.guard.update(func() {
		asked.toolUse = l.gate.claim(event)
		l.permissions.open = append(l.permissions.open, asked)
		l.files.readStatus()
	})
	select {
	case output := <-asked.output:
		return output
	case <-ctx.Done(): // Claude ends the hook when the user says no in the terminal
	case <-l.guard.life.Done():
	}
	l.guard.update(func() { l.permissions.close(nil, func(other *askedByHook) bool { return other == asked }) })
	return nil
}

func (l *listener) hear(event hooks.Event) {
	switch event.Name {
	case hooks.PostToolUse, hooks.PostToolUseFailure:
		l.gate.callEnded(event.ToolUseID)
	case hooks.SubagentStop:
		l.gate.forgetAgent(event.Agent)
	}
	if event.Agent != "" {
		return
	}
	l.controls.readHook(event)
	switch event.Name {
	case hooks.SessionStart:
		l.reporter.Add(evidence.Restarted{CausedBy: hooks.RestartsClaude})
		l.enterConversation(event)
	case hooks.SessionEnd:
		if event.Conversation == l.files.conversation { // after a stall of the engine, it can come behind the next SessionStart
			l.reporter.Add(evidence.ConversationEnded{CausedBy: event.CausedBy})
			l.readiness.ready = l.readiness.ready && !event.Switching()
		}
	case hooks.PreCompact:
		l.turn.begin(time.Now())
	case hooks.MessageDisplay:
		if event.Conversation == l.files.conversation {
			l.streams.add(event)
			l.files.reportLog()
		}
	case hooks.Stop, hooks.StopFailure:
		l.turnStopped(event)
	}
}

func (l *listener) enterConversation(event hooks.Event) {
	if event.Resumed() && event.Conversation != l.files.conversation {
		if l.rival.lookFor(event.Conversation); l.rival.problem != nil && l.readiness.unused() {
			l.end(driver.Exit{Failed: true, Problem: l.rival.problem})
			return
		}
	}
	l.readiness.confirm()
	l.files.open(event.Conversation, event.Transcript)
}

func (l *listener) turnStopped(event hooks.Event) {
	l.turn.failed = event.Name == hooks.StopFailure
	l.turn.stopped, l.turn.background = time.Now(), len(event.BackgroundTasks) > 0
	l.files.readStatus()
	// As a rule the status file says when the turn is over, because one of the user's own Stop hooks may yet prolong it.
	if l.turn.background || l.activity.Activity == status.Unknown {
		l.turn.end(time.Now())
	}
	l.gate.forgetAgent("")
	l.readiness.problem = nil
	if event.LoggedOut() {
		l.readiness.problem = api.NotLoggedIn.With(api.Args{Detail: event.LastReply})
	}
	if event.Name == hooks.Stop && event.Conversation == l.files.conversation {
		l.streams.complete(event.LastReply)
		l.files.reportLog()
	}
}

// checkPrompt is the last chance to stop a write that went wrong. It never blocks a prompt that is the user's alone.
func (l *listener) checkPrompt(event hooks.Event) []byte {
	if event.Agent != "" {
		return nil
	}
	l.controls.readHook(event)
	l.files.readStatus()
	if present := l.activity.Conversation; present != "" && present == l.files.conversation && present != event.Conversation && !l.submissions.awaitsHook() {
		return nil // the hook is from before a stall of the engine, and Claude has since left that conversation
	}
	l.readiness.confirm()
	l.files.open(event.Conversation, event.Transcript)
	l.reporter.Tell()
	verdict := l.check(evidence.Prompt{
		Words: transcript.WordsOf(event.Prompt), Conversation: event.Conversation, Keys: l.display.keys(), Machine: !event.Typed(),
	})
	l.submissions.hear(verdict.Message)
	switch {
	case verdict.Mixed:
		l.box.refuse()
		return hooks.BlockPrompt(l.say(blockedAsMixed.Err()))
	case verdict.Misplaced:
		l.box.refuse()
		return hooks.BlockPrompt(l.say(blockedAsForeign.Err()))
	}
	l.streams.expectPrompt()
	l.turn.begin(time.Now())
	return nil
}
