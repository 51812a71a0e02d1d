package app

import (
	"cmp"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"

	"kaiwu/app/composer"
	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

const shownRecent = 4

// AskNewSession asks for a folder and a first prompt, and starts a session with them.
func (a *App) AskNewSession() {
	if a.Show(); a.heard {
		askNewSession(a.windows.main)
	}
}

func askNewSession(w *window) {
	a, screen := w.app, w.screen
	if screen.Canvas.Overlays().Top() != nil {
		return
	}
	picker := ui.NewFolderPicker(screen)
	prompt := ui.NewGrowingEntry(screen, screen.Say("first_prompt_hint"), 2, 5)
	caption := func(id string) fyne.CanvasObject { return ui.Line(text.Caption.Of(screen.Say(id))) }

	recent := ui.Flow(theme.Tight, text.Left)
	folders := a.memory.folders()
	for _, folder := range folders[:min(len(folders), shownRecent)] {
		recent.Add(ui.NewButton(ui.Plain, filepath.Base(folder), func() { picker.GoTo(folder) }).With(icons.Clock).Compact())
	}
	controls, chips := askControls(a, screen)
	profile, chip := askProfile(a, screen)
	chips.Add(chip)
	var worktree bool
	apart := ui.Flow(0, text.Left, ui.NewCheck(screen.Say("use_worktree"), &worktree))
	dialog := screen.Ask(ui.Question{
		Title:   screen.Say("new_session"),
		Content: []fyne.CanvasObject{caption("folder"), recent, picker.Field, picker.View, caption("first_prompt"), prompt, chips, apart},
		Field:   picker.Field, Confirm: screen.Say("start"),
		Do: func(done func(error)) {
			wanted := api.NewSession{Dir: ui.FullPath(picker.Field.Value()), Controls: *controls, Profile: *profile, Worktree: worktree}
			if strings.TrimSpace(prompt.Value()) != "" {
				wanted.Prompt = prompt.Value()
			}
			a.Lifecycle.StartSession(wanted, done)
		},
	})
	prompt.OnEnter, prompt.EnterBreaks = dialog.Confirm, a.engine.Preferences.Value(api.KeySendKey) == api.SendWithCtrlEnter
	picker.GoTo(ui.FullPath(append(folders, "~")[0]))
}

// askControls returns the chips for a new session, and what the user has chosen with them instead of the defaults.
func askControls(a *App, screen *ui.Screen) (*api.Controls, *fyne.Container) {
	chosen, defaults := &api.Controls{}, api.Controls{Model: a.engine.Preferences.Value(api.KeyModel), Mode: api.Mode(a.engine.Preferences.Value(api.KeyMode))}
	models := a.engine.Preferences.Models
	var model, mode *ui.Button
	choose := func(change api.Controls) {
		*chosen = change.Or(*chosen)
		now, unset := chosen.Or(defaults), screen.Say("models.default")
		model.Label = screen.SayWith("model_is", api.Args{Value: cmp.Or(models.Short(now.Model), unset)})
		mode.Label = screen.SayWith("mode_is", api.Args{Value: cmp.Or(screen.Mode(now.Mode), unset)})
		screen.Relayout()
	}
	model = ui.NewMenuButton(screen, "", func() []*fyne.MenuItem {
		return composer.ModelMenu(screen, models, chosen.Or(defaults).Model, a.Report, func(name string, done func(error)) {
			choose(api.Controls{Model: name})
			done(nil)
		})
	})
	mode = ui.NewMenuButton(screen, "", func() []*fyne.MenuItem {
		return ui.Choices(api.Modes, chosen.Or(defaults).Mode, screen.Mode, func(mode api.Mode) { choose(api.Controls{Mode: mode}) })
	})
	choose(api.Controls{})
	return chosen, ui.Flow(0, text.Left, model, mode)
}
