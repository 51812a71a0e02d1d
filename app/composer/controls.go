package composer

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"

	"kaiwu/app/ui"
	"kaiwu/engine/api"
)

// widestChip keeps a long name from pushing the other chips to a second line.
const widestChip = 200

// ModelMenu lists the models, and ends with the way to type another. Choose calls done with the outcome.
func ModelMenu(screen *ui.Screen, models api.Models, current string, report func(error), choose func(model string, done func(error))) []*fyne.MenuItem {
	label := func(model api.Model) string { return cmp.Or(model.Label, screen.Say("models.default")) }
	items := ui.Choices(models.Choices, models.ChoiceFor(current), label, func(model api.Model) { choose(model.Alias, report) })
	return append(items, fyne.NewMenuItemSeparator(), fyne.NewMenuItem(screen.Say("other_model"), func() {
		field := ui.NewEntry(screen, screen.Say("other_model_hint"))
		screen.Ask(ui.Question{
			Title: screen.Say("model"), Content: []fyne.CanvasObject{field}, Field: field, Confirm: screen.Say("save"),
			Do: func(done func(error)) { choose(strings.TrimSpace(field.Value()), done) },
		})
	}))
}

// controls are the chips that show and change the lead's model, effort and mode.
type controls struct {
	model, effort, mode *ui.Button

	screen  *ui.Screen
	actions Actions
	session api.Session
	models  api.Models
}

func newControls(screen *ui.Screen, actions Actions) *controls {
	c, report := &controls{screen: screen, actions: actions}, actions.Report
	c.model = ui.NewMenuButton(screen, "", func() []*fyne.MenuItem {
		return ModelMenu(screen, c.models, c.session.Model, report, func(model string, done func(error)) { c.set(api.Controls{Model: model}, done) })
	})
	c.model.Widest = widestChip
	c.effort = ui.NewMenuButton(screen, "", func() []*fyne.MenuItem {
		return ui.Choices(api.Efforts, c.session.Effort, screen.Effort, func(effort api.Effort) { c.set(api.Controls{Effort: effort}, report) })
	})
	c.mode = ui.NewMenuButton(screen, "", func() []*fyne.MenuItem {
		return ui.Choices(api.Modes, c.session.Mode, screen.Mode, func(mode api.Mode) { c.set(api.Controls{Mode: mode}, report) })
	})
	return c
}

// show labels each chip with the value that Claude has confirmed. A change that is still to come follows an arrow.
func (c *controls) show(session api.Session, visible bool) {
	c.session = session
	label := func(chip *ui.Button, unknown, now, next string) {
		chip.Label = cmp.Or(now, c.screen.Say(unknown))
		if next != "" && next != now {
			chip.Label += " › " + next
		}
		chip.Disabled = !session.State.Live()
		ui.ShowIf(visible, chip)
	}
	next := session.Upcoming.Or(session.RestartFor)
	label(c.model, "model", c.models.Short(session.Model), c.models.Short(next.Model))
	label(c.effort, "effort_unknown", c.screen.Effort(session.Effort), c.screen.Effort(next.Effort))
	label(c.mode, "mode_unknown", c.screen.Mode(session.Mode), c.screen.Mode(next.Mode))
}

func (c *controls) set(wanted api.Controls, done func(error)) {
	c.actions.Set(api.SetControls{Ref: api.Ref{Session: c.session.ID}, Controls: wanted}, func(err error) {
		if api.RestartRequired.Is(err) { // the change is kept, and the dock offers the restart
			err = nil
		}
		done(err)
	})
}
