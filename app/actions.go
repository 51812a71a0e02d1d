package app

import (
	"errors"
	"os"
	"sync"

	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/ui"
	"kaiwu/engine/api"
	"kaiwu/hosts/native"
)

// The app's own errors.
const (
	noTerminalApp  api.Code = "desktop.error.no_terminal_app"
	terminalGone   api.Code = "preferences.error.terminal_gone"
	terminalFailed api.Code = "desktop.error.terminal_failed"
	shellFailed    api.Code = "desktop.error.shell_failed"
)

// Send stores a message for a session.
func (a *App) Send(message api.Message, done func(error)) {
	a.window.sent()
	a.memory.setSending(&message, true)
	session, _ := a.session(message.Session)
	offline := a.offline != nil // the engine that takes it may have had to stop the session
	a.inTurn(message.Session, func() error {
		if session.Dormant || offline {
			message.Caller = &api.Caller{Env: a.shell.recent(a.ctx)}
		}
		_, err := a.config.Client.SendText(a.ctx, message)
		return err
	}, func(err error) {
		a.memory.setSending(&message, false)
		done(err)
		a.window.review.Reread() // the draft comments may have gone with it
	})
}

// Set changes a session's model, effort or mode before any message that is sent after it.
func (a *App) Set(controls api.SetControls, done func(error)) {
	a.inTurn(controls.Session, func() error {
		_, err := api.Set.Call(a.ctx, a.config.Client, controls)
		return err
	}, done)
}

// Answer settles a request.
func (a *App) Answer(answer api.AnswerRequest, done func(error)) { call(a, api.Reply, answer, done) }

// EditQueue changes a pending message.
func (a *App) EditQueue(edit api.QueueEdit, done func(error)) { call(a, api.EditQueue, edit, done) }

// ClearDraft empties the terminal's input box if it still holds the draft that was shown.
func (a *App) ClearDraft(shown api.ShownDraft, done func(error)) {
	call(a, api.ClearDraft, shown, done)
}

// RestoreDraft puts a cleared draft back.
func (a *App) RestoreDraft(session string) {
	call(a, api.RestoreDraft, api.Ref{Session: session}, a.Report)
}

// DropDraft forgets it instead.
func (a *App) DropDraft(session string) { call(a, api.DropDraft, api.Ref{Session: session}, a.Report) }

// Interrupt aborts the turn.
func (a *App) Interrupt(session string) { call(a, api.Interrupt, api.Ref{Session: session}, a.Report) }

// Stop ends a session's Claude.
func (a *App) Stop(session string) { call(a, api.Stop, api.Ref{Session: session}, a.Report) }

// StopAll ends every session's Claude, and then calls stopped. If one cannot be ended, it says so instead.
func (a *App) StopAll(stopped func()) {
	a.background(func() error {
		sessions, err := api.List.Call(a.ctx, a.config.Client, api.None{})
		failures := make([]error, len(sessions))
		var stops sync.WaitGroup
		for i, session := range sessions {
			if session.State.Live() {
				stops.Go(func() { _, failures[i] = api.Stop.Call(a.ctx, a.config.Client, api.Ref{Session: session.ID}) })
			}
		}
		stops.Wait()
		return errors.Join(append(failures, err)...)
	}, func(err error) {
		if a.Report(err); err == nil {
			stopped()
		}
	})
}

// NewSession starts a session in a folder and shows it.
func (a *App) NewSession(folder string) { a.newSession(api.NewSession{Dir: folder}, a.Report) }

func (a *App) newSession(wanted api.NewSession, done func(error)) {
	var started api.Session
	selected := a.memory.selected()
	draft := a.memory.Draft(selected)
	a.asCaller(func(caller api.Caller) (err error) {
		wanted.Caller = caller
		started, err = api.New.Call(a.ctx, a.config.Client, wanted)
		return err
	}, func(err error) {
		if done(err); err != nil {
			return
		}
		if _, known := a.session(started.ID); !known { // the stream may be behind, or ahead
			a.learn(started)
		}
		// A start can take seconds. What the user has begun to type meanwhile must not go on in the new session.
		if now := a.memory.selected(); now == started.ID || (now == selected && a.memory.Draft(now) == draft) {
			a.ShowSession(started.ID, "")
		}
	})
}

// Resume starts a session's Claude again.
func (a *App) Resume(session string) { a.startAgain(api.Resume, session, "") }

// Restart stops and resumes a session.
func (a *App) Restart(session string) { a.startAgain(api.Restart, session, "") }

func (a *App) startAgain(method api.Method[api.ResumeSession, api.Session], session string, runtime api.Runtime) {
	try := func(anyBackend bool, done func(error)) {
		a.asCaller(func(caller api.Caller) error {
			_, err := method.Call(a.ctx, a.config.Client, api.ResumeSession{Ref: api.Ref{Session: session}, Caller: caller, Runtime: runtime, AnyBackend: anyBackend})
			return err
		}, done)
	}
	try(false, func(err error) {
		if !api.OtherBackend.Is(err) {
			a.Report(err)
			return
		}
		a.ShowSession(session, "")
		screen := a.window.screen
		screen.Ask(ui.Question{
			Title:   screen.Say("other_backend_title"),
			Content: []fyne.CanvasObject{ui.Paragraph(text.Body.Of(screen.Say("other_backend_means")))},
			Confirm: screen.Say("resume_anyway"),
			Do:      func(done func(error)) { try(true, done) },
		})
	})
}

// asCaller runs work with the login shell's environment, and says so if it had to do without.
func (a *App) asCaller(work func(api.Caller) error, done func(error)) {
	var shellErr error
	a.background(func() error {
		var caller api.Caller
		caller.Env, shellErr = a.shell.fresh(a.ctx)
		return work(caller)
	}, func(err error) {
		if done(err); shellErr != nil {
			a.Report(shellFailed.Because(shellErr))
		}
	})
}

// OpenTerminal attaches the user's terminal app to a session.
func (a *App) OpenTerminal(session string) {
	client := a.config.Client
	choice, badChoice := native.ChooseTerminal(a.settings[api.KeyTerminalApp], a.settings[api.KeyTerminalCommand])
	a.background(func() error {
		if badChoice != nil {
			return terminalFailed.With(api.Args{Name: session, Detail: badChoice.Error()})
		}
		// An attach that fails would close its window before the reason could be read.
		if _, err := api.Attach.Call(a.ctx, client, api.Ref{Session: session}); err != nil {
			return err
		}
		job := native.Job{Argv: []string{client.Program, "attach", session}, Env: homeVariables(client.Home)}
		switch err := native.ThisDesktop(a.shell.recent(a.ctx)).OpenTerminal(choice, job); {
		case errors.Is(err, native.ErrNoTerminal) && (choice.App != "" || choice.Custom != nil):
			return terminalGone.With(api.Args{Name: session})
		case errors.Is(err, native.ErrNoTerminal):
			return noTerminalApp.With(api.Args{Name: session})
		case err != nil:
			return terminalFailed.With(api.Args{Name: session, Detail: err.Error()})
		}
		return nil
	}, a.Report)
}

// homeVariables lead to this home whatever the terminal app has in its environment; an empty one counts as unset.
func homeVariables(home api.Home) []string {
	if moved := home.Environment(); moved != nil {
		return moved
	}
	return []string{api.HomeVariable + "=", "XDG_CONFIG_HOME=" + os.Getenv("XDG_CONFIG_HOME"), "XDG_DATA_HOME=" + os.Getenv("XDG_DATA_HOME")}
}
