package app

import (
	"errors"
	"os"

	"kaiwu/app/peek"
	"kaiwu/engine/api"
	"kaiwu/hosts/native"
)

const (
	noTerminalApp  api.Code = "desktop.error.no_terminal_app"
	terminalGone   api.Code = "preferences.error.terminal_gone"
	terminalFailed api.Code = "desktop.error.terminal_failed"
)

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

// ReadScreen reads what a session's terminal shows.
func (a *App) ReadScreen(session string, read func(string, error)) {
	fetch(a, api.Screen, api.Ref{Session: session}, read)
}

// ReadDraft reads what the user has typed in the terminal.
func (a *App) ReadDraft(session string, read func(api.Draft)) {
	fetch(a, api.ReadDraft, api.Ref{Session: session}, func(draft api.Draft, err error) {
		if a.Report(err); err == nil {
			read(draft)
		}
	})
}

// Peek shows a session's terminal in the window.
func (a *App) Peek(id string) {
	if session, ok := a.session(id); ok {
		peek.Open(a.window.screen, a, session)
	}
}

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
