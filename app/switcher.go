package app

import (
	"slices"

	"kaiwu/app/agents"
	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
)

// openSwitcher offers the sessions, the agents of the one on show, and every command with its keys.
func (w *window) openSwitcher() {
	screen := w.screen
	field, picker := ui.NewEntry(screen, screen.Say("switcher_hint")), ui.NewPicker(11.5)
	none := ui.Panel(&text.Box{}, theme.Gap, theme.Gap, ui.Line(text.Quiet.Of(screen.Say("nothing_matches"))))
	field.Bare, field.OnKey = true, picker.Key
	dialog := screen.Float(ui.Column(theme.Gap, field, ui.Rule(), picker.Container, none), field)

	all := w.destinations()
	for i, item := range all {
		all[i].Pick = func() {
			dialog.Close()
			w.focusComposer()
			item.Pick()
		}
	}
	field.OnEdited = func() {
		found := slices.DeleteFunc(slices.Clone(all), func(item ui.Item) bool { return !ui.Matches(field.Text, item.Label, item.Detail) })
		inName := slices.DeleteFunc(slices.Clone(found), func(item ui.Item) bool { return !ui.Matches(field.Text, item.Label) })
		picker.SetItems(append(inName, slices.DeleteFunc(found, func(item ui.Item) bool { return ui.Matches(field.Text, item.Label) })...))
		ui.ShowIf(len(found) == 0, none)
		dialog.Refresh()
	}
	field.OnEdited()
}

func (w *window) destinations() (items []ui.Item) {
	var here []ui.Item // after the others, so that Enter alone goes somewhere else
	for _, session := range inListOrder(w.app.engine.Sessions) {
		project, detail := placeOf(session)
		item := ui.Item{
			Icon: icons.Chat, Label: session.Name, Detail: project + "  " + detail, Hint: w.screen.Words.Standing(session),
			Pick: func() { w.choose(session.ID) },
		}
		if needsYou(session) {
			item.Tint = theme.Warning
		}
		if session.ID != w.shown {
			items = append(items, item)
			continue
		}
		here = append(here, item)
		for _, agent := range session.Agents {
			here = append(here, ui.Item{Icon: icons.Agents, Label: agent.Name, Detail: agent.Task, Hint: agents.Status(w.screen, agent), Pick: func() { w.openAgent(agent) }})
		}
	}
	items = append(items, here...)
	for _, c := range w.commands() {
		if _, ok := w.usable(c); ok {
			items = append(items, ui.Item{Icon: c.icon, Label: c.label, Hint: c.keys.String(), Pick: w.commandOn(w.shown, c)})
		}
	}
	return items
}

// commandOn does nothing if the session has gone, or changed so that the command no longer applies, while it was offered.
func (w *window) commandOn(offeredFor string, c command) func() {
	return func() {
		if session, ok := w.usable(c); ok && session.ID == offeredFor {
			c.do(session)
		}
	}
}
