package composer

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"

	"kaiwu/app/recipient"
	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

// routing is the part of the composer that says whom a message goes to, and how it is delivered during a turn.
type routing struct {
	sendTo, sending *ui.Button
	// note warns when the message cannot go to the one whom the user may have in mind.
	note *fyne.Container

	screen *ui.Screen
	about  api.Agent // the agent of a focused view; none in the main view
	choice *recipient.Choice
	// delivery is the user's pick, and usual what the settings say for the lead.
	delivery, usual api.Delivery
	// onRecipient and onDelivery are told that the user has picked one.
	onRecipient, onDelivery func()
}

func newRouting(screen *ui.Screen, onRecipient, onDelivery func()) *routing {
	r := &routing{screen: screen, note: ui.Column(0), usual: api.Steer, onRecipient: onRecipient, onDelivery: onDelivery}
	r.open(api.Agent{})
	r.sendTo = ui.NewMenuButton(screen, "", func() []*fyne.MenuItem {
		return ui.Choices(r.choice.Offered(), r.to(), r.describe, r.pick)
	})
	r.sendTo.Widest = widestChip
	r.sending = ui.NewMenuButton(screen, "", func() []*fyne.MenuItem {
		explained := func(delivery api.Delivery) string { return screen.Say("delivery_means." + string(delivery)) }
		return ui.Choices(r.to().Deliveries(), r.shownDelivery(), explained, func(delivery api.Delivery) {
			r.delivery = delivery
			r.onDelivery()
		})
	})
	return r
}

// open forgets the user's picks.
func (r *routing) open(about api.Agent) {
	r.about, r.choice, r.delivery = about, recipient.For(about), ""
}

func (r *routing) to() api.Recipient { return r.choice.Current() }

func (r *routing) toLead() bool { return r.to().ID == api.Lead }

func (r *routing) describe(to api.Recipient) string {
	name := r.screen.Words.Recipient(to)
	switch to.Kind {
	case api.Lead:
		return name
	case api.Broadcast:
		return r.screen.SayWith("recipient_kind", api.Args{Name: name, Value: r.screen.Say("every_teammate")})
	}
	return r.screen.SayWith("recipient_kind", api.Args{Name: name, Value: r.screen.Words.Text("agent." + to.Kind)})
}

func (r *routing) pick(to api.Recipient) {
	r.choice.Pick(to)
	r.delivery = ""
	r.onRecipient()
}

// sentDelivery is empty where the engine's default applies.
func (r *routing) sentDelivery() api.Delivery {
	switch offered := r.to().Deliveries(); {
	case slices.Contains(offered, r.delivery):
		return r.delivery
	case r.toLead() || offered == nil:
		return ""
	}
	return api.Steer // for a run, whatever the setting is for the lead
}

func (r *routing) shownDelivery() api.Delivery { return cmp.Or(r.sentDelivery(), r.usual) }

func (r *routing) show() {
	name := api.Args{Name: r.screen.Words.Recipient(r.to())}
	r.sendTo.Label, r.sendTo.Emphasis = r.screen.SayWith("send_to", name), ui.Lit
	r.sending.Label = r.screen.Say("delivery." + string(r.shownDelivery()))
	ui.ShowIf(r.choice.Offered() != nil, r.sendTo)
	ui.ShowIf(r.to().Deliveries() != nil && !r.choice.Gone(), r.sending)

	if r.toLead() {
		r.sendTo.Emphasis = ui.Quiet
	}

	r.note.Objects = nil
	note := func(icon icons.Icon, color theme.Color, words string) {
		style := text.Caption.In(color)
		r.note.Add(ui.Panel(&text.Box{}, theme.Gap, 2, ui.WithIcon(icon, color, style.LineHeight(), ui.Paragraph(style.Of(words)))))
	}
	if r.choice.Gone() {
		r.sendTo.Emphasis = ui.Destructive
		note(icons.Alert, theme.Danger, r.screen.SayWith("recipient_gone", name))
	} else if r.choice.Astray() {
		note(icons.Info, theme.Muted, r.screen.SayWith("goes_to_lead", api.Args{Name: r.about.Name}))
	}
}

// hint names the recipient in the empty field.
func (r *routing) hint() string {
	switch {
	case r.to().Kind == api.Broadcast:
		return r.screen.Say("message_all")
	case r.toLead() && r.choice.Offered() == nil && r.about.ID == "":
		return r.screen.Say("message_claude")
	case r.toLead():
		return r.screen.Say("message_lead")
	}
	return r.screen.SayWith("message_to", api.Args{Name: r.screen.Words.Recipient(r.to())})
}
