package composer

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

func (c *Composer) toLead() bool { return c.choice.Current().ID == api.Lead }

func (c *Composer) makeRouting() {
	c.sendTo = ui.NewMenuButton(c.screen, "", func() []*fyne.MenuItem {
		return ui.Choices(c.choice.Offered(), c.choice.Current(), c.describe, c.pick)
	})
	c.sendTo.Widest = widestChip
	c.sending = ui.NewMenuButton(c.screen, "", func() []*fyne.MenuItem {
		explained := func(delivery api.Delivery) string { return c.screen.Say("delivery_means." + string(delivery)) }
		return ui.Choices(c.choice.Deliveries(), c.shownDelivery(), explained, func(delivery api.Delivery) {
			c.delivery = delivery
			c.chosen()
		})
	})
}

func (c *Composer) describe(recipient api.Recipient) string {
	name := c.screen.Words.Recipient(recipient)
	switch recipient.Kind {
	case api.Lead:
		return name
	case api.Broadcast:
		return c.screen.SayWith("recipient_kind", api.Args{Name: name, Value: c.screen.Say("every_teammate")})
	}
	return c.screen.SayWith("recipient_kind", api.Args{Name: name, Value: c.screen.Words.Text("agent." + recipient.Kind)})
}

func (c *Composer) pick(recipient api.Recipient) {
	c.choice.Pick(recipient)
	c.delivery, c.tray.reversed = "", false
	c.chosen()
}

func (c *Composer) chosen() {
	c.label()
	c.screen.Relayout()
	c.Focus()
}

// sentDelivery is empty where the engine's default applies.
func (c *Composer) sentDelivery() api.Delivery {
	switch offered := c.choice.Deliveries(); {
	case slices.Contains(offered, c.delivery):
		return c.delivery
	case c.toLead() || offered == nil:
		return ""
	}
	return api.Steer // for a run, whatever the setting is for the lead
}

func (c *Composer) shownDelivery() api.Delivery { return cmp.Or(c.sentDelivery(), c.DefaultDelivery) }

func (c *Composer) labelRouting() {
	name := api.Args{Name: c.screen.Words.Recipient(c.choice.Current())}
	c.sendTo.Label, c.sendTo.Emphasis = c.screen.SayWith("send_to", name), ui.Lit
	c.sending.Label = c.screen.Say("delivery." + string(c.shownDelivery()))
	ui.ShowIf(c.choice.Offered() != nil, c.sendTo)
	ui.ShowIf(c.choice.Deliveries() != nil && !c.choice.Gone(), c.sending)

	hint := c.screen.SayWith("message_to", name)
	switch {
	case c.choice.Current().ID == api.Broadcast:
		hint = c.screen.Say("message_all")
	case c.toLead() && c.choice.Offered() == nil && c.about.ID == "":
		hint = c.screen.Say("message_claude")
	case c.toLead():
		hint = c.screen.Say("message_lead")
	}
	if c.toLead() {
		c.sendTo.Emphasis = ui.Quiet
	}
	keys := c.screen.Say("shift_enter_breaks")
	if c.field.EnterBreaks {
		keys = c.screen.SayWith("keys_send", api.Args{Value: ui.Keys{Key: fyne.KeyReturn}.String()})
	}
	c.field.PlaceHolder = hint + keys

	c.note.Objects = nil
	note := func(icon icons.Icon, color theme.Color, words string) {
		style := text.Caption.In(color)
		c.note.Add(ui.Panel(&text.Box{}, theme.Gap, 2, ui.WithIcon(icon, color, style.LineHeight(), ui.Paragraph(style.Of(words)))))
	}
	if c.choice.Gone() {
		c.sendTo.Emphasis = ui.Destructive
		note(icons.Alert, theme.Danger, c.screen.SayWith("recipient_gone", name))
	} else if c.choice.Astray() {
		note(icons.Info, theme.Muted, c.screen.SayWith("goes_to_lead", api.Args{Name: c.about.Name}))
	}
}
