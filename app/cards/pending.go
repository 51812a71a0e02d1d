package cards

import (
	"fmt"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"kaiwu/app/extras"
	"kaiwu/app/markdown"
	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

const (
	// briefWait keeps a message that goes straight through from flashing a row.
	briefWait = 300 * time.Millisecond
	// draftPatience is how long a draft is left in peace before the user is offered to clear it.
	draftPatience = 10 * time.Second
)

type pendingRow struct {
	// shape changes when the row's buttons may have moved.
	shape string
	view  fyne.CanvasObject
}

func (d *Dock) pendingRows() []pendingRow {
	var rows []pendingRow
	listed, explained := map[string]bool{}, map[api.Reason]bool{}
	for _, message := range d.session.Pending {
		if !d.listed[message.ID] && message.Problem == nil && !d.reached(message.Since.Add(briefWait)) {
			continue
		}
		listed[message.ID] = true

		needs := func(kind api.NeedKind) bool {
			return slices.Contains(d.session.Attention.Needs, api.Need{Kind: kind, ID: message.ID})
		}
		look, icon := calm, icons.Clock
		var remedy fyne.CanvasObject = ui.Column(0)
		switch held := message.State == api.Held; {
		case needs(api.UndeliveredNeed):
			look, icon = alarmed, icons.Alert
		case needs(api.HeldNeed):
			look = asking
		case held && !explained[message.Reason] && message.Reason == api.ForDraft:
			look, remedy = asking, d.draftRemedy(message)
		case held && !explained[message.Reason] && message.Reason == api.ForDialog && len(d.session.Requests) == 0:
			look, remedy = asking, indented(d.terminalButton())
		}
		explained[message.Reason] = true

		standing := d.screen.Words.Pending(message)
		if message.Problem != nil {
			standing = d.screen.Explain(message.Problem)
		}
		words := ui.Column(0, ui.Paragraph(statusStyle.Of(standing)), ui.Line(d.addressee(message), text.Quiet.Of(message.Text)))
		view := ui.Panel(look, theme.Pad, theme.Gap, ui.Column(theme.Gap, stripLine(look, icon, words, d.messageButtons(message)...), d.extras(message), remedy))
		rows = append(rows, pendingRow{fmt.Sprint(message.ID, message.State, message.Reason, message.Actions), view})
	}
	d.listed = listed
	return rows
}

func (d *Dock) extras(message api.Pending) fyne.CanvasObject {
	const tallest = 150
	if message.Extras == nil {
		return ui.Column(0)
	}
	painter := extras.Painter{Screen: d.screen, Photos: d.photos, OnComment: d.OnComment}
	return indented(ui.Excerpt(tallest, func(sheet *text.Sheet, width float32) float32 {
		return painter.Set(sheet, 0, 0, width-theme.Pad, message.Extras)
	}))
}

// addressee is empty for the lead.
func (d *Dock) addressee(message api.Pending) text.Span {
	if message.To == "" || message.To == api.Lead {
		return text.Quiet.Of("")
	}
	name := message.To
	if at := slices.IndexFunc(d.session.Agents, func(agent api.Agent) bool { return agent.ID == message.To }); at >= 0 {
		name = d.session.Agents[at].Name
	}
	return text.Quiet.In(theme.Accent).Of(d.screen.Words.Route(api.Route{Name: name}) + "  ")
}

// messageButtons has a button for each action that the engine offers.
func (d *Dock) messageButtons(message api.Pending) (buttons []fyne.CanvasObject) {
	edit := api.QueueEdit{Ref: api.Ref{Session: d.session.ID}, Message: message.ID}
	offered := func(action api.QueueAction) bool { return slices.Contains(message.Actions, action) }
	change := func(action api.QueueAction) func() {
		edit := edit
		edit.Action = action
		return func() { d.actions.EditQueue(edit, d.actions.Report) }
	}
	add := func(action api.QueueAction, emphasis ui.Emphasis, label string, do func()) {
		if offered(action) {
			buttons = append(buttons, d.button(emphasis, d.screen.Say(label), do).Compact())
		}
	}
	add(api.SendAsText, ui.Plain, "send_as_text", change(api.SendAsText))
	add(api.Retry, ui.Plain, "retry", change(api.Retry))
	add(api.SendNow, ui.Plain, "send_now", change(api.SendNow))
	add(api.EditText, ui.Quiet, "edit", func() { d.askEdit(edit, message.Text) })
	if offered(api.MoveUp) || offered(api.MoveDown) {
		buttons = append(buttons, ui.NewMenuButton(d.screen, d.screen.Say("move"), func() []*fyne.MenuItem {
			return []*fyne.MenuItem{
				{Label: d.screen.Say("move_up"), Action: change(api.MoveUp), Disabled: !offered(api.MoveUp)},
				{Label: d.screen.Say("move_down"), Action: change(api.MoveDown), Disabled: !offered(api.MoveDown)},
			}
		}))
	}
	add(api.Discard, ui.Quiet, "discard", change(api.Discard))
	return buttons
}

func (d *Dock) askEdit(edit api.QueueEdit, current string) {
	field := ui.NewGrowingEntry(d.screen, "", 3, 12)
	d.screen.Ask(ui.Question{
		Title: d.screen.Say("edit_title"), Content: []fyne.CanvasObject{field}, Field: field, Confirm: d.screen.Say("save"),
		Do: func(done func(error)) {
			edit.Action, edit.Text = api.EditText, field.Value()
			d.actions.EditQueue(edit, done)
		},
	})
	field.SetValue(current)
}

func indented(objects ...fyne.CanvasObject) fyne.CanvasObject {
	return ui.Panel(&text.Box{}, ui.IconIndent, 0, ui.Column(theme.Gap, objects...))
}

func (d *Dock) terminalButton(others ...fyne.CanvasObject) fyne.CanvasObject {
	show := d.sessionButton(ui.Plain, "show_terminal", d.actions.ShowTerminal).With(icons.Terminal).Compact()
	open := d.sessionButton(ui.Plain, "open_terminal", d.actions.OpenTerminal).With(icons.Window).Compact()
	return ui.Flow(theme.Gap, text.Left, append([]fyne.CanvasObject{show, open}, others...)...)
}

func (d *Dock) draftRemedy(message api.Pending) fyne.CanvasObject {
	interrupt := d.sessionButton(ui.Plain, "interrupt", d.actions.Interrupt).Compact()
	ui.ShowIf(d.session.Allows(api.InterruptAction), interrupt)
	clearBox := d.sessionButton(ui.Plain, "clear_composer", func(session string) {
		d.actions.ReadDraft(session, func(draft api.Draft) { d.askClear(api.ShownDraft{Ref: api.Ref{Session: session}, Draft: draft}) })
	}).Compact()
	ui.ShowIf(d.reached(message.Since.Add(draftPatience)), clearBox)
	return indented(ui.Paragraph(text.Caption.Of(d.screen.Say("draft_advice"))), d.terminalButton(interrupt, clearBox))
}

func (d *Dock) askClear(shown api.ShownDraft) {
	outcome := text.Quiet.Of(d.screen.Say("clear_keeps_copy"))
	if shown.Draft.Partial {
		outcome = text.Quiet.In(theme.Danger).Of(d.screen.Say("clear_loses_part"))
	}
	d.screen.Ask(ui.Question{
		Title:   d.screen.Say("clear_title"),
		Content: []fyne.CanvasObject{ui.Excerpt(detailHeight, verbatim(shown.Draft.Text)), ui.Paragraph(outcome)},
		Confirm: d.screen.Say("clear_composer"), Destructive: true,
		Do: func(done func(error)) { d.actions.ClearDraft(shown, done) },
	})
}

func verbatim(content string) ui.Setting {
	return func(sheet *text.Sheet, width float32) float32 {
		return markdown.CodeBlock{Code: content}.Set(sheet, 0, 0, width)
	}
}
