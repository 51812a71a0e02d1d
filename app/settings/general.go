package settings

import (
	"slices"

	"fyne.io/fyne/v2"

	"kaiwu/app/ui"
	"kaiwu/engine/api"
	"kaiwu/hosts/native"
)

const badCommand api.Code = "preferences.error.bad_command"

func (w *Window) general(f *Form) fyne.CanvasObject {
	login := f.toggle("start_at_login", api.KeyStartAtLogin)
	f.Follow(func() {
		if login.problem.span.Text = ""; w.loginProblem != nil {
			login.problem.span.Text = f.format("error.start_at_login", api.Args{Detail: w.loginProblem.Error()})
		}
	})
	sendKey := f.choiceOf("send_key", api.KeySendKey, func() []option {
		return []option{{value: api.SendWithEnter, label: "Enter"}, {value: api.SendWithCtrlEnter, label: ui.Keys{Key: fyne.KeyReturn}.String()}}
	})
	return page(f.Text("general"),
		f.section(f.Text("appearance"), "", f.choice("language", api.KeyLanguage).Container, f.choice("theme", api.KeyTheme).Container),
		f.section(f.Text("sending"), "", sendKey.Container, f.choice("busy_send", api.KeyBusySend).Container),
		f.section(f.Text("desktop"), "", f.terminalApp(), f.terminalCommand(), f.choice("notifications", api.KeyNotifications).Container, login.Container))
}

func (f *Form) terminalApp() fyne.CanvasObject {
	var installed []string
	automatic, looked := f.Text("terminal_app_values.auto"), false
	asUser(f.Link, func(caller api.Caller) ([]string, error) { return native.ThisDesktop(caller.Env).Terminals(), nil }, func(found []string, _ error) {
		name := f.Text("none_found")
		if installed, looked = found, true; len(found) > 0 {
			name = native.TerminalName(found[0])
		}
		automatic = f.format("automatic_is", api.Args{Name: name})
		f.Refresh()
	})
	return f.choiceOf("terminal_app", api.KeyTerminalApp, func() []option {
		options := []option{{value: api.TerminalAuto, label: automatic}}
		for _, id := range installed {
			options = append(options, option{value: id, label: native.TerminalName(id)})
		}
		if chosen := f.value(api.KeyTerminalApp); looked && chosen != api.TerminalAuto && chosen != api.TerminalCustom && !slices.Contains(installed, chosen) {
			options = append(options, option{chosen, f.format("unavailable", api.Args{Name: native.TerminalName(chosen)}), true})
		}
		return append(options, f.options("terminal_app", api.TerminalCustom)...)
	}).Container
}

func (f *Form) terminalCommand() fyne.CanvasObject {
	entry := ui.NewEntry(f.Screen, f.Text("terminal_command_hint"))
	row := f.bind(f.row("terminal_command", entry), entry, api.KeyTerminalCommand, func(typed string) error {
		if _, err := native.ChooseTerminal(api.TerminalCustom, typed); err != nil && typed != "" {
			return badCommand.Err()
		}
		return nil
	})
	f.Follow(func() { ui.ShowIf(f.value(api.KeyTerminalApp) == api.TerminalCustom, row.Container) })
	return row.Container
}

// LanguageMenu is the choice of language on its own, for someone who cannot read the present one.
func (f *Form) LanguageMenu() *ui.Button {
	menu := f.menu(func() []option { return f.options("language", f.Link.Preferences.Setting(api.KeyLanguage).Choices...) },
		func() string { return f.value(api.KeyLanguage) },
		func(value string) { f.Link.Set(api.KeyLanguage, value, func(error) {}) }) // Problems shows what stands in the way
	f.Follow(func() { menu.Label, menu.Emphasis = "Language / 语言", ui.Quiet })
	return menu
}
