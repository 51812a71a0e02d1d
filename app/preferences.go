package app

import (
	"cmp"

	"fyne.io/fyne/v2"

	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/engine/api"
)

func (a *App) applyTheme() {
	wanted := map[string]theme.Theme{api.ThemeLight: theme.Light, api.ThemeDark: theme.Dark}[a.engine.Preferences.Value(api.KeyTheme)]
	if settings := a.config.Fyne.Settings(); settings.Theme() != fyne.Theme(wanted) {
		settings.SetTheme(wanted)
	}
}

// askProfile returns the chip for a new session's profile, which is hidden while there is none to choose.
func askProfile(a *App, screen *ui.Screen) (*string, *ui.Button) {
	chosen, names := cmp.Or(a.engine.Preferences.Value(api.KeyProfile), api.OwnLogin), []string{api.OwnLogin}
	for _, profile := range a.engine.Preferences.Profiles {
		names = append(names, profile.Name)
	}
	label := func(name string) string {
		if name == api.OwnLogin {
			return screen.Words.Text("preferences.own_login")
		}
		return name
	}
	var chip *ui.Button
	choose := func(name string) {
		chosen, chip.Label = name, screen.Words.Format("preferences.profile_is", api.Args{Value: label(name)})
		screen.Relayout()
	}
	chip = ui.NewMenuButton(screen, "", func() []*fyne.MenuItem { return ui.Choices(names, chosen, label, choose) })
	choose(chosen)
	ui.ShowIf(len(a.engine.Preferences.Profiles) > 0, chip)
	return &chosen, chip
}
