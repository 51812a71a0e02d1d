// Package composer is where the user writes to a session and sets its controls.
package composer

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

// models are Claude's own names for its current models; any other can be typed.
var models = []string{"default", "opus", "sonnet", "haiku"}

// Actions are what the composer can ask for. No method blocks; done is called on the UI thread.
type Actions interface {
	Send(message api.Message, done func(error))
	Set(controls api.SetControls, done func(error))
	Interrupt(session string)
	// Report shows an error, unless it is nil.
	Report(err error)
}

// Drafts keeps each session's unsent text.
type Drafts interface {
	Draft(session string) string
	SetDraft(session, draft string)
}

// Composer is the message field with its controls.
type Composer struct {
	*fyne.Container
	// DefaultDelivery is shown until the user picks another.
	DefaultDelivery api.Delivery

	screen   *ui.Screen
	actions  Actions
	drafts   Drafts
	session  api.Session
	delivery api.Delivery

	field                                           *ui.Entry
	send, interrupt, sending, model, effort, permit *ui.Button
}

// New returns a composer. It is of no use before ShowSession.
func New(screen *ui.Screen, actions Actions, drafts Drafts) *Composer {
	c := &Composer{screen: screen, actions: actions, drafts: drafts, DefaultDelivery: api.Steer}
	c.send = ui.NewIconButton(icons.Send, screen.Say("send"), c.submit)
	c.send.Emphasis = ui.Primary
	c.interrupt = ui.NewIconButton(icons.Stop, screen.Say("interrupt"), func() { actions.Interrupt(c.session.ID) })
	c.interrupt.Emphasis = ui.Plain
	c.sending = ui.NewMenuButton(screen, "", c.deliveries)
	c.model = ui.NewMenuButton(screen, "", c.models)
	c.effort = ui.NewMenuButton(screen, "", func() []*fyne.MenuItem {
		return ui.Choices(api.Efforts, c.controls().Effort, c.effortName, func(effort api.Effort) { c.set(api.Controls{Effort: effort}, actions.Report) })
	})
	c.permit = ui.NewMenuButton(screen, "", func() []*fyne.MenuItem {
		return ui.Choices(api.Modes, c.controls().Mode, screen.Mode, func(mode api.Mode) { c.set(api.Controls{Mode: mode}, actions.Report) })
	})

	frame := &text.Box{Fill: theme.Raised, Stroke: theme.Border, Radius: theme.CardRadius}
	c.field = ui.NewGrowingEntry(screen, screen.Say("composer_hint"), 1, 8)
	c.field.Bare, c.field.OnEnter, c.field.OnEdited = true, c.submit, c.edited
	c.field.OnFocus = func(focused bool) {
		if frame.Stroke = theme.Border; focused {
			frame.Stroke = theme.Accent
		}
		c.Objects[0].Refresh()
	}
	chips := ui.Flow(0, text.Left, c.sending, c.model, c.effort, c.permit)
	c.Container = ui.Panel(frame, theme.Gap, theme.Gap, ui.Column(0, c.field, ui.Row(chips, chips, c.interrupt, c.send)))
	return c
}

// ShowSession turns the composer to a session. The caller lays the window out again.
func (c *Composer) ShowSession(session api.Session) {
	switched := session.ID != c.session.ID
	c.session = session
	if switched {
		c.delivery = ""
		c.field.SetValue(c.drafts.Draft(session.ID))
		c.edited()
	}
	c.label()
}

// Focus puts the cursor in the field.
func (c *Composer) Focus() { c.screen.Canvas.Focus(c.field) }

func (c *Composer) edited() {
	c.drafts.SetDraft(c.session.ID, c.field.Value())
	if empty := strings.TrimSpace(c.field.Text) == ""; empty != c.send.Disabled {
		c.send.Disabled = empty
		c.send.Refresh()
	}
}

// submit empties the field at once, so that the user can type on, and gives the text back if the engine does not take it.
func (c *Composer) submit() {
	if c.send.Disabled {
		return
	}
	message := api.Message{Ref: api.Ref{Session: c.session.ID}, Text: c.field.Value(), Delivery: c.delivery}
	c.field.SetValue("")
	c.Focus()
	c.actions.Send(message, func(err error) {
		if err == nil {
			return
		}
		kept := message.Text
		if since := c.drafts.Draft(message.Session); since != "" {
			kept += "\n" + since
		}
		c.drafts.SetDraft(message.Session, kept)
		if message.Session == c.session.ID {
			c.field.SetValue(kept)
		}
		c.actions.Report(err)
	})
}

func (c *Composer) controls() api.Controls {
	return api.Controls{Model: c.session.Model, Effort: c.session.Effort, Mode: c.session.Mode}
}

// label shows only verified values; one that is still to come follows an arrow.
func (c *Composer) label() {
	name := func(unknown, now, next string) string {
		if now = cmp.Or(now, c.screen.Say(unknown)); next != "" && next != now {
			return now + " › " + next
		}
		return now
	}
	now, next := c.controls(), c.session.Upcoming
	c.sending.Label = c.screen.Say("delivery." + string(cmp.Or(c.delivery, c.DefaultDelivery)))
	c.model.Label = name("model", strings.TrimPrefix(now.Model, "claude-"), strings.TrimPrefix(next.Model, "claude-"))
	c.effort.Label = name("effort_unknown", c.effortName(now.Effort), c.effortName(next.Effort))
	c.permit.Label = name("mode_unknown", c.screen.Mode(now.Mode), c.screen.Mode(next.Mode))
	for _, control := range []*ui.Button{c.model, c.effort, c.permit} {
		control.Disabled = !c.session.State.Live()
	}
	ui.ShowIf(c.session.State == api.Busy, c.interrupt)
}

func (c *Composer) effortName(effort api.Effort) string {
	if !slices.Contains(api.Efforts, effort) {
		return string(effort)
	}
	return c.screen.Say("effort." + string(effort))
}

func (c *Composer) deliveries() []*fyne.MenuItem {
	explained := func(delivery api.Delivery) string { return c.screen.Say("delivery_means." + string(delivery)) }
	return ui.Choices(api.Deliveries, cmp.Or(c.delivery, c.DefaultDelivery), explained, func(delivery api.Delivery) {
		c.delivery = delivery
		c.label()
		c.screen.Relayout()
		c.Focus()
	})
}

func (c *Composer) models() []*fyne.MenuItem {
	var family string
	for _, model := range models {
		if strings.Contains(strings.ToLower(c.session.Model), model) {
			family = model
		}
	}
	choose := func(model string) { c.set(api.Controls{Model: model}, c.actions.Report) }
	items := ui.Choices(models, family, func(model string) string { return c.screen.Say("models." + model) }, choose)
	return append(items, fyne.NewMenuItemSeparator(), fyne.NewMenuItem(c.screen.Say("other_model"), c.askModel))
}

func (c *Composer) askModel() {
	field := ui.NewEntry(c.screen, c.screen.Say("other_model_hint"))
	c.screen.Ask(ui.Question{
		Title: c.screen.Say("model"), Content: []fyne.CanvasObject{field}, Field: field, Confirm: c.screen.Say("save"),
		Do: func(done func(error)) { c.set(api.Controls{Model: strings.TrimSpace(field.Value())}, done) },
	})
}

func (c *Composer) set(controls api.Controls, done func(error)) {
	c.actions.Set(api.SetControls{Ref: api.Ref{Session: c.session.ID}, Controls: controls}, func(err error) {
		if api.RestartRequired.Is(err) { // the change is kept, and the dock offers the restart
			err = nil
		}
		done(err)
	})
}
