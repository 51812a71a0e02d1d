package agents

import (
	"slices"

	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

// AskRun asks what a new run of a session is to do, and starts it.
func AskRun(screen *ui.Screen, actions Actions, session api.Session) {
	run := api.NewRun{Ref: api.Ref{Session: session.ID}, Kind: api.ReviewRun, Mode: session.ModeForRuns()}
	task := ui.NewGrowingEntry(screen, "", 3, 8)
	var update func()
	// A run is never freer than its session.
	modes := slices.DeleteFunc(slices.Clone(api.Modes), func(mode api.Mode) bool { return mode.LooserThan(session.ModeForRuns()) })
	mode := ui.NewMenuButton(screen, "", func() []*fyne.MenuItem {
		return ui.Choices(modes, run.Mode, screen.Mode, func(mode api.Mode) {
			run.Mode = mode
			update()
		})
	})
	stays := ui.NewButton(ui.Quiet, screen.Say("run_stays"), func() {
		run.Bounded = !run.Bounded
		update()
	}).Compact()
	options := ui.Flow(theme.Gap, text.Left, stays, mode)
	kinds := ui.Segments(screen, api.RunKinds, &run.Kind, "run", func() { update() })
	update = func() {
		if stays.Icon = icons.BoxOn; run.Bounded {
			stays.Icon = icons.Box
		}
		mode.Label, task.PlaceHolder = screen.Mode(run.Mode), screen.Say("run_hint."+string(run.Kind))
		ui.ShowIf(run.Kind == api.DelegateRun, options)
		screen.Relayout()
		screen.FocusDialog()
	}
	update()
	screen.Ask(ui.Question{
		Title: screen.Say("new_run"), Content: []fyne.CanvasObject{kinds, task, options}, Field: task, Confirm: screen.Say("start"),
		Do: func(done func(error)) {
			wanted := run
			if wanted.Task = task.Value(); wanted.Kind != api.DelegateRun {
				wanted.Bounded, wanted.Mode = true, ""
			}
			if wanted.Kind == api.ReviewRun && api.MessageEmpty.Is(api.CheckText(wanted.Task)) {
				wanted.Task = screen.Say("review_task")
			}
			actions.StartRun(wanted, done)
		},
	})
}
