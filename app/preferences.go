package app

import (
	"cmp"
	"context"

	"fyne.io/fyne/v2"

	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/engine/api"
)

// followSettings applies each change until ctx ends or the engine goes.
func (a *App) followSettings(ctx context.Context) {
	_ = api.WatchSettings.Each(ctx, a.config.Client, api.None{}, func(now api.Preferences) bool { // the stream of sessions tells why it ended
		a.do(ctx, func() {
			a.profiles = now.Profiles
			a.applySettings(now.Settings)
			a.changed()
		})
		return true
	})
}

func (a *App) applyTheme() {
	wanted := map[string]theme.Theme{api.ThemeLight: theme.Light, api.ThemeDark: theme.Dark}[a.settings[api.KeyTheme]]
	if settings := a.config.Fyne.Settings(); settings.Theme() != fyne.Theme(wanted) {
		settings.SetTheme(wanted)
	}
}

// askProfile returns the chip for a new session's profile, which is hidden while there is none to choose.
func askProfile(a *App, screen *ui.Screen) (*string, *ui.Button) {
	chosen, names := cmp.Or(a.settings[api.KeyProfile], api.OwnLogin), []string{api.OwnLogin}
	for _, profile := range a.profiles {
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
	ui.ShowIf(len(a.profiles) > 0, chip)
	return &chosen, chip
}
