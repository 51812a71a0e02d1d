package app

import (
	"slices"

	"kaiwu/app/agents"
	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

// openSwitcher offers the sessions, the agents of the active one, and every command with its keys.
func openSwitcher(w *window) { pick(w.screen, w.screen.Say("switcher_hint"), destinations(w)) }

// askBeside offers the sessions that could stand beside the one on show.
func askBeside(w *window) {
	var items []ui.Item
	for _, session := range inListOrder(w.app.engine.Sessions) {
		if w.sides.placeOf(session.ID) == nil {
			items = append(items, sessionItem(w.screen, session, func() {
				if own := w.app.windows.ownWindow(session.ID); own != nil {
					w.app.windows.close(own)
				}
				w.sides.putAside(session.ID)
				w.goTo(session.ID)
			}))
		}
	}
	pick(w.screen, w.screen.Say("beside_hint"), items)
}

// pick lets the user choose one of the items by typing.
func pick(screen *ui.Screen, hint string, all []ui.Item) {
	field, picker := ui.NewEntry(screen, hint), ui.NewPicker(11.5)
	none := ui.Panel(&text.Box{}, theme.Gap, theme.Gap, ui.Line(text.Quiet.Of(screen.Say("nothing_matches"))))
	field.Bare, field.OnKey = true, picker.Key
	dialog := screen.Float(ui.Column(theme.Gap, field, ui.Rule(), picker.Container, none), field)

	for i, item := range all {
		all[i].Pick = func() {
			dialog.Close()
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

func sessionItem(screen *ui.Screen, session api.Session, picked func()) ui.Item {
	project, detail := placeOf(session)
	item := ui.Item{Icon: icons.Chat, Label: session.Name, Detail: project + "  " + detail, Hint: screen.Words.Standing(session), Pick: picked}
	if needsYou(session) {
		item.Tint = theme.Warning
	}
	return item
}

func destinations(w *window) (items []ui.Item) {
	offeredFor := w.sides.active.session
	// Nothing is done if the session has gone while it was offered.
	ifStillThere := func(do func()) func() {
		return func() {
			if w.sides.active.session == offeredFor {
				do()
			}
		}
	}
	var here []ui.Item // after the others, so that Enter alone goes somewhere else
	for _, session := range inListOrder(w.app.engine.Sessions) {
		item := sessionItem(w.screen, session, func() { w.goTo(session.ID) })
		if session.ID != offeredFor || w.sides.active.vacated() {
			items = append(items, item)
			continue
		}
		here = append(here, item)
		for _, agent := range session.Agents {
			open := ifStillThere(func() { w.sides.active.openAgent(agent) })
			here = append(here, ui.Item{Icon: icons.Agents, Label: agent.Name, Detail: agent.Task, Hint: agents.Status(w.screen, agent), Pick: open})
		}
	}
	items = append(items, here...)
	for _, offered := range commands(w) {
		if offered.usable {
			run := ifStillThere(func() { runCommand(w, func(c command) bool { return c.label == offered.label }) })
			items = append(items, ui.Item{Icon: offered.icon, Label: offered.label, Hint: offered.keys.String(), Pick: run})
		}
	}
	return items
}
