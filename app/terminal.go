package app

import (
	"errors"
	"os"

	"kaiwu/engine/api"
	"kaiwu/engine/homedir"
	"kaiwu/hosts/native"
)

const (
	noTerminalApp     api.Code = "desktop.error.no_terminal_app"
	terminalGone      api.Code = "preferences.error.terminal_gone"
	terminalFailed    api.Code = "desktop.error.terminal_failed"
	automationRefused api.Code = "terminal_app.automation_refused"
)

// Terminals opens the terminals of sessions in the user's terminal app, and looks after the user's draft in them.
type Terminals struct{ engine *connection }

// OpenTerminal attaches the user's terminal app to a session.
func (t *Terminals) OpenTerminal(session string) {
	client, settings := t.engine.client, t.engine.Preferences
	choice, badChoice := native.ChooseTerminal(settings.Value(api.KeyTerminalApp), settings.Value(api.KeyTerminalCommand))
	t.engine.background(func() error {
		if badChoice != nil {
			return terminalFailed.With(api.Args{Name: session, Detail: badChoice.Error()})
		}
		// An attach that fails would close its window before the reason could be read.
		if _, err := api.Attach.Call(t.engine.ctx, client, api.Ref{Session: session}); err != nil {
			return err
		}
		job := native.Job{Argv: []string{client.Program, "attach", session}, Env: homeVariables(client.Home)}
		err := native.ThisDesktop(t.engine.shell.recent(t.engine.ctx)).OpenTerminal(choice, job)
		switch refused, isRefused := errors.AsType[*native.AutomationError](err); {
		case isRefused:
			return automationRefused.With(api.Args{Name: refused.App})
		case errors.Is(err, native.ErrNoTerminal) && (choice.App != "" || choice.Custom != nil):
			return terminalGone.With(api.Args{Name: session})
		case errors.Is(err, native.ErrNoTerminal):
			return noTerminalApp.With(api.Args{Name: session})
		case err != nil:
			return terminalFailed.With(api.Args{Name: session, Detail: err.Error()})
		}
		return nil
	}, t.engine.Report)
}

// homeVariables lead to this home whatever the terminal app has in its environment; an empty one counts as unset.
func homeVariables(home homedir.Home) []string {
	if moved := home.Environment(); moved != nil {
		return moved
	}
	return []string{homedir.Variable + "=", "XDG_CONFIG_HOME=" + os.Getenv("XDG_CONFIG_HOME"), "XDG_DATA_HOME=" + os.Getenv("XDG_DATA_HOME")}
}

// ReadDraft reads what the user has typed in the terminal.
func (t *Terminals) ReadDraft(session string, read func(api.Draft)) {
	fetch(t.engine, api.ReadDraft, api.Ref{Session: session}, func(draft api.Draft, err error) {
		if t.engine.Report(err); err == nil {
			read(draft)
		}
	})
}

// ClearDraft empties the terminal's input box if it still holds the draft that was shown.
func (t *Terminals) ClearDraft(shown api.ShownDraft, done func(error)) {
	call(t.engine, api.ClearDraft, shown, done)
}

// RestoreDraft puts a cleared draft back.
func (t *Terminals) RestoreDraft(session string) {
	call(t.engine, api.RestoreDraft, api.Ref{Session: session}, t.engine.Report)
}

// DropDraft forgets a cleared draft.
func (t *Terminals) DropDraft(session string) {
	call(t.engine, api.DropDraft, api.Ref{Session: session}, t.engine.Report)
}
