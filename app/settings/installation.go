package settings

import (
	"errors"
	"runtime"

	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
	"kaiwu/hosts/native"
)

const (
	loginFailed       api.Code = "preferences.error.login_failed"
	automationRefused api.Code = "terminal_app.automation_refused"
)

// Installation says whether Claude Code is there and logged in, and offers the next step if not.
type Installation struct {
	*fyne.Container
	// Found is empty until a Claude Code has been found.
	Found api.Installation
	// Missing is why there is none.
	Missing error

	form       *Form
	useProfile func()
	asked      int // counts the inspections, so that only the last one is believed
	looking    bool
	// loggingIn means that a terminal has been opened for it, unless loginProblem says why not.
	loggingIn    bool
	loginProblem error
}

// Installation returns the view, and looks for Claude Code now and whenever its path is changed.
func (f *Form) Installation(useProfile func()) *Installation {
	i := &Installation{Container: ui.Column(theme.Gap), form: f, useProfile: useProfile}
	path := f.value(api.KeyPath)
	i.look()
	f.Follow(func() {
		if now := f.value(api.KeyPath); now != path {
			path = now
			i.look()
		}
		i.draw()
	})
	return i
}

func (i *Installation) look() {
	i.asked, i.looking = i.asked+1, true
	asked := i.asked
	Inspect(i.form.Link, api.InspectClaude, func(found api.Installation, err error) {
		if asked == i.asked {
			i.Found, i.Missing, i.looking = found, err, false
			i.form.Refresh()
		}
	})
}

func (i *Installation) draw() {
	f := i.form
	again := ui.NewButton(ui.Plain, f.Text("check_again"), func() {
		i.look()
		f.Refresh()
	})
	status := func(icon icons.Icon, color theme.Color, title, detail string, more ...fyne.CanvasObject) {
		again.Disabled = i.looking
		words := ui.Column(0, ui.Paragraph(text.Strong.Of(title)), ui.Paragraph(text.Caption.Of(detail)))
		body := ui.Column(theme.Gap, append([]fyne.CanvasObject{beside(words, again)}, more...)...)
		i.Objects = []fyne.CanvasObject{ui.WithIcon(icon, color, text.Strong.LineHeight(), body)}
	}
	version := api.Args{Value: i.Found.Version}
	path := ui.ShortPath(i.Found.Path)
	switch profile := f.value(api.KeyProfile); {
	case api.ClaudeMissing.Is(i.Missing):
		status(icons.Alert, theme.Warning, f.Text("not_found"), f.Text("how_to_install"), f.command(installCommand()))
	case i.Missing != nil:
		status(icons.Alert, theme.Danger, f.Text("not_usable"), f.Explain(i.Missing))
	case i.Found.Path == "":
		status(icons.Clock, theme.Muted, f.Text("looking"), f.Text("looking_where"))
	case profile != "" && profile != api.OwnLogin:
		version.Name = profile
		status(icons.Check, theme.Success, f.format("with_profile", version), path, i.waysIn()...)
	case i.Found.LoggedIn:
		status(icons.Check, theme.Success, f.format("logged_in", version), path)
	default:
		status(icons.Alert, theme.Warning, f.format("logged_out", version), path, i.waysIn()...)
	}
}

func (i *Installation) waysIn() []fyne.CanvasObject {
	f := i.form
	if i.Found.LoggedIn {
		return nil
	}
	ways := []fyne.CanvasObject{ui.Flow(theme.Gap, text.Left,
		ui.NewButton(ui.Plain, f.Text("log_in"), i.logIn).With(icons.Terminal), ui.NewButton(ui.Plain, f.Text("use_profile"), i.useProfile))}
	if i.loginProblem != nil {
		return append(ways, ui.Paragraph(text.Caption.In(theme.Danger).Of(f.Explain(i.loginProblem))))
	} else if i.loggingIn {
		return append(ways, ui.Paragraph(text.Caption.Of(f.Text("finish_login"))))
	}
	return ways
}

// logIn runs Claude's own login in the user's terminal app. Kaiwu never sees the account.
func (i *Installation) logIn() {
	f, job := i.form, native.Job{Argv: []string{i.Found.Path, "auth", "login"}}
	choice, err := native.ChooseTerminal(f.value(api.KeyTerminalApp), f.value(api.KeyTerminalCommand))
	i.loggingIn, i.loginProblem = true, nil
	f.Refresh()
	asUser(f.Link, func(caller api.Caller) (api.None, error) {
		if err != nil {
			return api.None{}, err
		}
		return api.None{}, native.ThisDesktop(caller.Env).OpenTerminal(choice, job)
	}, func(_ api.None, err error) {
		if refused, is := errors.AsType[*native.AutomationError](err); is {
			i.loginProblem = automationRefused.With(api.Args{Name: refused.App})
		} else if err != nil {
			i.loginProblem = loginFailed.Because(err)
		}
		f.Refresh()
	})
}

func installCommand() string {
	if runtime.GOOS == "windows" {
		return "irm https://claude.ai/install.ps1 | iex"
	}
	return "curl -fsSL https://claude.ai/install.sh | bash"
}

// command shows a command line, with a button that copies it.
func (f *Form) command(line string) fyne.CanvasObject {
	var button *ui.Button
	button = ui.NewIconButton(icons.Copy, f.Text("copy"), func() {
		fyne.CurrentApp().Clipboard().SetContent(line)
		button.With(icons.Check).Refresh()
	}).Compact()
	code := ui.Paragraph(text.Code.Of(line))
	return ui.Panel(&text.Box{Fill: theme.Sunken, Stroke: theme.Border, Radius: theme.Radius}, theme.Gap, theme.Tight, ui.Row(code, code, button))
}
