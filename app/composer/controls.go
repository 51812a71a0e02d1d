package composer

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"

	"kaiwu/app/ui"
	"kaiwu/engine/api"
)

// models are Claude's own names for its current models; any other can be typed.
var models = []string{"default", "opus", "sonnet", "haiku"}

// widestChip keeps a long name from pushing the other chips to a second line.
const widestChip = 200

// ModelName is a model as a chip shows it.
func ModelName(model string) string { return strings.TrimPrefix(model, "claude-") }

// Models returns a menu of models, which ends with the way to type another. Choose calls done with the outcome.
func Models(screen *ui.Screen, current string, report func(error), choose func(model string, done func(error))) []*fyne.MenuItem {
	var family string
	for _, model := range models {
		if strings.Contains(strings.ToLower(current), model) {
			family = model
		}
	}
	items := ui.Choices(models, family, func(model string) string { return screen.Say("models." + model) }, func(model string) { choose(model, report) })
	return append(items, fyne.NewMenuItemSeparator(), fyne.NewMenuItem(screen.Say("other_model"), func() {
		field := ui.NewEntry(screen, screen.Say("other_model_hint"))
		screen.Ask(ui.Question{
			Title: screen.Say("model"), Content: []fyne.CanvasObject{field}, Field: field, Confirm: screen.Say("save"),
			Do: func(done func(error)) { choose(strings.TrimSpace(field.Value()), done) },
		})
	}))
}

func (c *Composer) makeControls() {
	screen, report := c.screen, c.actions.Report
	c.model = ui.NewMenuButton(screen, "", func() []*fyne.MenuItem {
		return Models(screen, c.session.Model, report, func(model string, done func(error)) { c.set(api.Controls{Model: model}, done) })
	})
	c.model.Widest = widestChip
	c.effort = ui.NewMenuButton(screen, "", func() []*fyne.MenuItem {
		return ui.Choices(api.Efforts, c.session.Effort, screen.Effort, func(effort api.Effort) { c.set(api.Controls{Effort: effort}, report) })
	})
	c.permit = ui.NewMenuButton(screen, "", func() []*fyne.MenuItem {
		return ui.Choices(api.Modes, c.session.Mode, screen.Mode, func(mode api.Mode) { c.set(api.Controls{Mode: mode}, report) })
	})
}

// labelControls shows only verified values; one that is still to come follows an arrow.
func (c *Composer) labelControls() {
	label := func(chip *ui.Button, unknown, now, next string) {
		chip.Label = cmp.Or(now, c.screen.Say(unknown))
		if next != "" && next != now {
			chip.Label += " › " + next
		}
		chip.Disabled = !c.session.State.Live()
		ui.ShowIf(c.toLead(), chip) // they are the lead's
	}
	now, next := c.session, c.session.Upcoming.Or(c.session.RestartFor)
	label(c.model, "model", ModelName(now.Model), ModelName(next.Model))
	label(c.effort, "effort_unknown", c.screen.Effort(now.Effort), c.screen.Effort(next.Effort))
	label(c.permit, "mode_unknown", c.screen.Mode(now.Mode), c.screen.Mode(next.Mode))
}

func (c *Composer) set(controls api.Controls, done func(error)) {
	c.actions.Set(api.SetControls{Ref: api.Ref{Session: c.session.ID}, Controls: controls}, func(err error) {
		if api.RestartRequired.Is(err) { // the change is kept, and the dock offers the restart
			err = nil
		}
		done(err)
	})
}
