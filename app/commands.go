package app

import (
	"slices"

	"fyne.io/fyne/v2"

	"kaiwu/app/agents"
	"kaiwu/app/pane"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

// command is something that the keyboard and the switcher can do.
type command struct {
	label  string
	icon   icons.Icon
	keys   ui.Keys
	usable bool
	do     func()
}

// The keys that buttons name too.
var (
	switcherKeys    = ui.Keys{Key: fyne.KeyK}
	newSessionKeys  = ui.Keys{Key: fyne.KeyN}
	nextNeedingKeys = ui.Keys{Key: fyne.KeyJ}
	findKeys        = ui.Keys{Key: fyne.KeyF}
	agentsKeys      = ui.Keys{Key: fyne.KeyB}
	changesKeys     = ui.Keys{Key: fyne.KeyD}
	historyKeys     = ui.Keys{Key: fyne.KeyF, Shift: true}
	settingsKeys    = ui.Keys{Key: fyne.KeyComma}
)

// The keys that move the keyboard have Shift, so that they are the same in a composer and in a terminal.
var (
	besideKeys      = ui.Keys{Key: fyne.KeyS, Shift: true}
	otherSideKeys   = ui.Keys{Key: fyne.KeyO, Shift: true}
	ownWindowKeys   = ui.Keys{Key: fyne.KeyP, Shift: true}
	switchFocusKeys = ui.Keys{Key: fyne.KeyL, Shift: true}
)

// commands returns all that a window has, as they are at this moment.
func commands(w *window) []command {
	p := w.sides.active
	session, ok := p.current()
	ofSession := slices.Concat(sessionCommands(p, session), paneCommands(p), placeCommands(p))
	for i := range ofSession {
		ofSession[i].usable = ofSession[i].usable && ok && !w.history.Visible()
	}
	return append(windowCommands(w), ofSession...)
}

// runCommand runs the first command that is wanted and can be used now.
func runCommand(w *window, wanted func(command) bool) {
	all := commands(w)
	if at := slices.IndexFunc(all, func(c command) bool { return c.usable && wanted(c) }); at >= 0 {
		all[at].do()
	}
}

func windowCommands(w *window) []command {
	a, screen := w.app, w.screen
	split := w.sides.split() && !w.history.Visible()
	return []command{
		{screen.Say("new_session"), icons.Plus, newSessionKeys, true, func() { askNewSession(w) }},
		{screen.Say("next_needing"), icons.Alert, nextNeedingKeys, nextNeeding(w) != "", func() { goToNeeding(w) }},
		{screen.Say("other_side"), icons.Columns, otherSideKeys, split, func() { w.sides.activate(w.sides.other()) }},
		{screen.Say("history"), icons.Clock, historyKeys, true, func() { openHistory(w) }},
		{screen.Say("settings"), icons.Sliders, settingsKeys, true, a.config.OnSettings},
		{screen.Say("next_session"), icons.Down, ui.Keys{Key: fyne.KeyRightBracket}, !w.own, func() { step(w, 1) }},
		{screen.Say("previous_session"), icons.Up, ui.Keys{Key: fyne.KeyLeftBracket}, !w.own, func() { step(w, -1) }},
	}
}

func sessionCommands(p *place, session api.Session) []command {
	a, screen := p.app, p.screen
	withID := func(do func(session string)) func() { return func() { do(session.ID) } }
	uncovered := func(do func()) func() { return func() { p.uncover(); do() } }
	return []command{
		{screen.Say("answer_request"), icons.Shield, ui.Keys{Key: fyne.KeyR}, p.dock.HasCards(), uncovered(p.dock.Focus)},
		{screen.Say("interrupt"), icons.Stop, ui.Keys{Key: fyne.KeyPeriod}, session.Allows(api.InterruptAction), withID(a.Conversations.Interrupt)},
		{screen.Say("find"), icons.Search, findKeys, true, p.find},
		{screen.Say("open_terminal"), icons.Terminal, ui.Keys{Key: fyne.KeyT}, session.Allows(api.OpenTerminalAction), withID(a.Terminals.OpenTerminal)},
		{screen.Say("toggle_agents"), icons.Agents, agentsKeys, true, func() { p.togglePanel(agentsPanel) }},
		{screen.Say("toggle_changes"), icons.Branch, changesKeys, true, func() { p.togglePanel(changesPanel) }},
		{screen.Say("attach"), icons.File, ui.Keys{Key: fyne.KeyU}, true, uncovered(p.front().composer.AskFile)},
		{screen.Say("new_run"), icons.Play, ui.Keys{Key: fyne.KeyN, Shift: true}, session.Allows(api.StartRunAction), func() { agents.AskRun(screen, p.runs, session) }},
		{screen.Say("resume"), icons.Play, ui.Keys{}, session.Allows(api.ResumeAction), withID(a.Lifecycle.Resume)},
		{screen.Say("stop"), icons.Stop, ui.Keys{}, session.Allows(api.StopAction), withID(a.Lifecycle.Stop)},
		{screen.Say("rename"), icons.Letters, ui.Keys{}, true, func() { p.header.askName(session) }},
		{screen.Say("remove"), icons.Close, ui.Keys{}, true, func() { p.header.askRemove(session) }},
	}
}

func paneCommands(p *place) []command {
	screen := p.screen
	all := []command{
		{screen.Say("toggle_pane"), icons.Terminal, pane.ToggleKeys, true, p.pane.Toggle},
		{screen.Say("switch_focus"), icons.Terminal, switchFocusKeys, true, p.switchFocus},
		{screen.Say("switch_tab"), icons.Terminal, pane.TabKeys, true, p.pane.SwitchTab},
		{screen.Say("attach_again"), icons.Terminal, ui.Keys{}, p.pane.Ended(), p.pane.AttachAgain},
	}
	for _, side := range pane.Sides {
		all = append(all, command{screen.Say("pane_side." + string(side)), pane.SideIcons[side], ui.Keys{}, p.pane.IsOpen(), func() { p.pane.MoveTo(side) }})
	}
	return all
}

// placeCommands change where sessions are shown. The session's menu has them too. Each key also undoes what it did.
func placeCommands(p *place) []command {
	ws, w, screen := p.app.windows, p.window, p.screen
	return []command{
		{screen.Say("open_beside"), icons.Columns, besideKeys, !w.own && !w.sides.split() && len(p.app.engine.Sessions) > 1, func() { askBeside(w) }},
		{screen.Say("close_other_side"), icons.Box, besideKeys, w.sides.split(), func() {
			w.sides.active = p
			w.sides.close(w.sides.other())
		}},
		{screen.Say("move_out"), icons.Window, ownWindowKeys, !w.own, func() { ws.moveOut(p) }},
		{screen.Say("move_back"), icons.Window, ownWindowKeys, w.own, func() { ws.moveBack(p.session) }},
	}
}

func openHistory(from *window) {
	main := from.app.windows.main
	if from != main {
		main.raise()
	}
	main.showHistory(true)
}

// nextNeeding returns the next session that needs the user or, failing that, has unread replies. It is "" if there is none.
func nextNeeding(w *window) string {
	listed := inListOrder(w.app.engine.Sessions)
	at := slices.IndexFunc(listed, func(s api.Session) bool { return s.ID == w.sides.active.session && !w.sides.active.vacated() })
	others := slices.Concat(listed[at+1:], listed[:max(at, 0)])
	for _, needs := range []func(api.Session) bool{needsYou, func(s api.Session) bool { return w.app.memory.unread(s.ID) > 0 }} {
		if next := slices.IndexFunc(others, needs); next >= 0 {
			return others[next].ID
		}
	}
	return ""
}

func goToNeeding(w *window) {
	if next := nextNeeding(w); next != "" {
		w.goTo(next)
	}
}

// step turns the active place to a neighbour in the list. It passes over the sessions that are on show elsewhere.
func step(w *window, by int) {
	here := w.sides.active.session
	listed := slices.DeleteFunc(inListOrder(w.app.engine.Sessions), func(s api.Session) bool {
		return s.ID != here && (w.sides.placeOf(s.ID) != nil || w.app.windows.ownWindow(s.ID) != nil)
	})
	at := slices.IndexFunc(listed, func(s api.Session) bool { return s.ID == here })
	if len(listed) > 0 {
		w.goTo(listed[max(at+by+len(listed), 0)%len(listed)].ID)
	}
}
