package terminal

import (
	"context"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/keymap"
	"kaiwu/engine/claude/screen"
	"kaiwu/engine/claude/status"
	"kaiwu/engine/driver"
	"kaiwu/hosts/relay"
	"kaiwu/internal/deadline"
)

// claude is one Claude process in its terminal. It joins the parts together, and passes each call on to one of them.
type claude struct {
	handle   handle
	guard    *guard
	reporter *driver.Reporter
	clock    *deadline.Clock
	alarm    deadline.Alarm

	// What is known.
	display     *display
	activity    *status.Status
	readiness   *readiness
	turn        *turn
	permissions *permissions
	dialogs     *dialogs
	gate        *gate
	controls    *controls
	bindings    *bindings
	box         *inputBox
	submissions *submissions
	rival       *rival

	// Where the knowledge comes from.
	link     *link
	files    *files
	listener *listener
	shutdown *shutdown

	// The keyboard, and the only parts that are given it.
	keyboard    *keyboard
	typist      *typist
	courier     *courier
	interrupter *interrupter
	answerer    *answerer
	modeSwitch  *modeSwitch
	modelSwitch *modelSwitch
}

func (r *Runtime) newClaude(session string, h handle, adopted bool, observer driver.Observer) *claude {
	c := &claude{handle: h, clock: &deadline.Clock{}, display: &display{}, activity: &status.Status{}}
	c.guard, c.reporter = newGuard(c.conclude), driver.NewReporter(observer, c.status)
	guard, reporter, clock, display, activity := c.guard, c.reporter, c.clock, c.display, c.activity

	c.readiness = &readiness{display: display, clock: clock, adopted: adopted}
	c.turn = &turn{display: display, activity: activity, clock: clock}
	c.permissions = &permissions{activity: activity}
	c.dialogs = &dialogs{display: display, activity: activity, permissions: c.permissions, readiness: c.readiness, clock: clock}
	c.gate = &gate{guard: guard, permissions: c.permissions, dialogs: c.dialogs, clock: clock}
	c.controls = &controls{display: display}
	c.bindings = &bindings{guard: guard, path: keymap.Path(h.ClaudeDir), claudeStarted: h.Started}
	c.box = &inputBox{display: display, activity: activity, dialogs: c.dialogs}
	c.submissions = &submissions{reporter: reporter, display: display, activity: activity, turn: c.turn, box: c.box, clock: clock}
	c.rival = &rival{claudeDir: h.ClaudeDir, display: display, clock: clock}

	streams := &streams{}
	c.link = &link{guard: guard, terminal: h.Terminal, adopted: adopted, inUse: make(chan struct{}, 1), hearer: c}
	c.files = &files{
		guard: guard, claudeDir: h.ClaudeDir, started: h.Started, reporter: reporter, notice: observer.Notice,
		display: display, activity: activity, turn: c.turn, gate: c.gate, streams: streams,
		records: &records{
			started: h.Started, adopted: adopted,
			submissions: c.submissions, streams: streams, turn: c.turn, controls: c.controls, gate: c.gate, box: c.box,
		},
	}
	c.shutdown = &shutdown{
		guard: guard, runtime: r, session: session, terminal: h.Terminal, reporter: reporter, exited: observer.Exited,
		link: c.link, files: c.files, display: display, readiness: c.readiness, dialogs: c.dialogs,
	}
	c.listener = &listener{
		guard: guard, reporter: reporter, check: observer.Check, say: r.Say, end: c.shutdown.begin,
		display: display, activity: activity, readiness: c.readiness, turn: c.turn, permissions: c.permissions, gate: c.gate,
		controls: c.controls, box: c.box, submissions: c.submissions, rival: c.rival, files: c.files, streams: streams,
	}

	c.keyboard = &keyboard{guard: guard, link: c.link, display: display, bindings: c.bindings}
	c.typist = &typist{guard: guard, keyboard: c.keyboard, box: c.box}
	c.courier = &courier{
		guard: guard, claudeDir: h.ClaudeDir, typist: c.typist,
		gate: c.gate, dialogs: c.dialogs, submissions: c.submissions, accepts: c.accepts,
	}
	c.interrupter = &interrupter{
		guard: guard, keyboard: c.keyboard, reporter: reporter, observer: observer,
		display: display, files: c.files, turn: c.turn, permissions: c.permissions, dialogs: c.dialogs, box: c.box, submissions: c.submissions,
	}
	c.answerer = &answerer{guard: guard, keyboard: c.keyboard, display: display, files: c.files, permissions: c.permissions, dialogs: c.dialogs}
	panel := &panel{guard: guard, keyboard: c.keyboard, controls: c.controls, gate: c.gate}
	c.modeSwitch = &modeSwitch{guard: guard, panel: panel, display: display, activity: activity, controls: c.controls, gate: c.gate}
	c.modelSwitch = &modelSwitch{guard: guard, panel: panel, activity: activity, controls: c.controls, turn: c.turn, dialogs: c.dialogs}
	return c
}

// run follows Claude until it has ended, or the engine leaves it. opened is as for link.keep.
func (c *claude) run(opened *relay.Client) { c.shutdown.finish(c.link.keep(opened)) }

// hearFrame implements linkHearer.
func (c *claude) hearFrame(frame relay.State, view screen.View, afterBreak bool) {
	first, typed := c.display.frames == 0, frame.Keys != c.display.keys()
	c.display.show(frame, view)
	if first {
		c.shutdown.noteProgram(frame.PID)
		c.readiness.noteProblem(c.files.watchStatus())
		c.bindings.watch()
	} else if typed {
		c.permissions.leaveHiddenToTerminal()
	}
	if afterBreak {
		c.catchUp()
	}
	c.controls.readScreen()
}

// conclude draws the conclusions from a change, and reports them. There are none before the first frame.
func (c *claude) conclude() {
	if c.display.frames == 0 {
		return
	}
	c.clock.Begin(time.Now())
	c.dialogs.follow(c.controls.adjusting || c.shutdown.begun())
	c.permissions.closeAnswered()
	c.submissions.follow()
	if failed := c.readiness.expectHooks(c.link.problem == nil, c.shutdown.begun()); failed != nil {
		c.shutdown.begin(driver.Exit{Failed: true, Problem: failed})
	}
	c.rival.follow(c.files.conversation)
	c.box.follow()
	if c.box.takeLitter() {
		go c.typist.tidyUp()
	}
	c.reporter.Tell()
	c.alarm.Set(c.clock.Next(), func() { c.guard.update(func() {}) })
}

// Hook implements driver.Process.
func (c *claude) Hook(ctx context.Context, payload []byte) []byte {
	c.link.awaitFirstTry(ctx)
	return c.listener.hook(ctx, payload)
}

// Deliver implements driver.Process.
func (c *claude) Deliver(ctx context.Context, message driver.Message) error {
	return c.courier.deliver(ctx, message)
}

// Interrupt implements driver.Process.
func (c *claude) Interrupt(ctx context.Context, forMessage bool) error {
	return c.interrupter.interrupt(ctx, forMessage)
}

// Answer implements driver.Process.
func (c *claude) Answer(ctx context.Context, answer api.Answer) error {
	return c.answerer.answer(ctx, answer)
}

// SetMode implements driver.Process.
func (c *claude) SetMode(ctx context.Context, mode api.Mode) error {
	if !c.handle.LiveControls {
		return api.RestartRequired.Err()
	}
	return c.modeSwitch.set(ctx, mode)
}

// SetModel implements driver.Process.
func (c *claude) SetModel(ctx context.Context, model string, effort api.Effort) error {
	if !c.handle.LiveControls {
		return api.RestartRequired.Err()
	}
	return c.modelSwitch.set(ctx, model, effort)
}

// Stop implements driver.Process.
func (c *claude) Stop(ctx context.Context) error { return c.shutdown.stop(ctx) }

// Leave implements driver.Process.
func (c *claude) Leave() { c.shutdown.leave() }

// Attach implements driver.Terminal.
func (c *claude) Attach() api.AttachCommand {
	command := c.handle.Terminal.Attach()
	return api.AttachCommand{Argv: command.Argv, Env: command.Env, Unset: command.Unset}
}

// Screen implements driver.Terminal.
func (c *claude) Screen() string {
	return look(c.guard, func() string { return c.display.frame.Grid.Text() })
}

// Draft implements driver.Terminal.
func (c *claude) Draft() (api.Draft, error) { return c.typist.draft() }

// ClearDraft implements driver.Terminal.
func (c *claude) ClearDraft(ctx context.Context, shown api.Draft) (string, error) {
	return c.typist.clearDraft(ctx, shown)
}

// RestoreDraft implements driver.Terminal.
func (c *claude) RestoreDraft(ctx context.Context, text string) error {
	return c.typist.restoreDraft(ctx, text)
}
