package app

import (
	"slices"

	"fyne.io/fyne/v2"

	"kaiwu/app/agents"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

// command is something that the keyboard and the switcher can do.
type command struct {
	label string
	icon  icons.Icon
	keys  ui.Keys
	// applies is nil for a command that needs no session.
	applies func(api.Session) bool
	do      func(api.Session)
}

// The keys that buttons name too.
var (
	switcherKeys    = ui.Keys{Key: fyne.KeyK}
	newSessionKeys  = ui.Keys{Key: fyne.KeyN}
	nextNeedingKeys = ui.Keys{Key: fyne.KeyJ}
	findKeys        = ui.Keys{Key: fyne.KeyF}
	terminalKeys    = ui.Keys{Key: fyne.KeyT}
	agentsKeys      = ui.Keys{Key: fyne.KeyB}
	changesKeys     = ui.Keys{Key: fyne.KeyD}
	historyKeys     = ui.Keys{Key: fyne.KeyF, Shift: true}
	settingsKeys    = ui.Keys{Key: fyne.KeyComma}
)

func (w *window) commands() []command {
	a, screen := w.app, w.screen
	always := func(api.Session) bool { return true }
	allows := func(action api.SessionAction) func(api.Session) bool {
		return func(s api.Session) bool { return s.Allows(action) }
	}
	byID := func(do func(session string)) func(api.Session) { return func(s api.Session) { do(s.ID) } }
	plain := func(do func()) func(api.Session) { return func(api.Session) { do() } }
	return []command{
		{screen.Say("new_session"), icons.Plus, newSessionKeys, nil, plain(a.AskNewSession)},
		{screen.Say("next_needing"), icons.Alert, nextNeedingKeys, func(api.Session) bool { return w.nextNeeding() != "" }, plain(w.goToNeeding)},
		{screen.Say("answer_request"), icons.Shield, ui.Keys{Key: fyne.KeyR}, func(api.Session) bool { return w.dock.HasCards() }, plain(w.dock.Focus)},
		{screen.Say("interrupt"), icons.Stop, ui.Keys{Key: fyne.KeyPeriod}, allows(api.InterruptAction), byID(a.Conversations.Interrupt)},
		{screen.Say("find"), icons.Search, findKeys, always, plain(w.find)},
		{screen.Say("open_terminal"), icons.Terminal, terminalKeys, hasTerminal, byID(a.Terminals.OpenTerminal)},
		{screen.Say("peek"), icons.Eye, ui.Keys{Key: fyne.KeyT, Shift: true}, hasTerminal, byID(w.peek)},
		{screen.Say("toggle_agents"), icons.Agents, agentsKeys, always, plain(func() { w.showSide(!a.memory.sideOpen()) })},
		{screen.Say("toggle_changes"), icons.Branch, changesKeys, always, plain(func() { w.showChanges(!a.memory.changesOpen()) })},
		{screen.Say("attach"), icons.File, ui.Keys{Key: fyne.KeyU}, always, plain(func() { w.front().composer.AskFile() })},
		{screen.Say("history"), icons.Clock, historyKeys, nil, plain(func() { w.showHistory(true) })},
		{screen.Say("new_run"), icons.Play, ui.Keys{Key: fyne.KeyN, Shift: true}, allows(api.StartRunAction), func(s api.Session) { agents.AskRun(screen, w.runs, s) }},
		{screen.Say("settings"), icons.Sliders, settingsKeys, nil, plain(a.config.OnSettings)},
		{screen.Say("next_session"), icons.Down, ui.Keys{Key: fyne.KeyRightBracket}, nil, plain(func() { w.step(1) })},
		{screen.Say("previous_session"), icons.Up, ui.Keys{Key: fyne.KeyLeftBracket}, nil, plain(func() { w.step(-1) })},
		{screen.Say("resume"), icons.Play, ui.Keys{}, allows(api.ResumeAction), byID(a.Lifecycle.Resume)},
		{screen.Say("stop"), icons.Stop, ui.Keys{}, allows(api.StopAction), byID(a.Lifecycle.Stop)},
		{screen.Say("rename"), icons.Letters, ui.Keys{}, always, w.header.askName},
		{screen.Say("remove"), icons.Close, ui.Keys{}, always, w.header.askRemove},
	}
}

func hasTerminal(session api.Session) bool { return session.Allows(api.OpenTerminalAction) }

// usable returns the session on show, and whether the command can be used on it.
func (w *window) usable(c command) (api.Session, bool) {
	session, ok := w.app.engine.Session(w.shown)
	return session, c.applies == nil || (ok && !w.history.Visible() && c.applies(session))
}

func (w *window) bindKeys() {
	w.screen.Bind(switcherKeys, w.openSwitcher)
	for _, c := range w.commands() {
		if c.keys.Key != "" {
			w.screen.Bind(c.keys, func() {
				if session, ok := w.usable(c); ok {
					c.do(session)
				}
			})
		}
	}
	canvas := w.screen.Canvas
	inField := func(do func(*ui.Entry)) { // a click on the conversation or a button leaves nothing focused
		if !w.screen.FocusDialog() {
			w.focusComposer()
		}
		if field, ok := canvas.Focused().(*ui.Entry); ok {
			do(field)
		}
	}
	canvas.SetOnTypedRune(func(r rune) { inField(func(field *ui.Entry) { field.TypedRune(r) }) })
	canvas.AddShortcut(&fyne.ShortcutPaste{}, func(paste fyne.Shortcut) { inField(func(field *ui.Entry) { field.TypedShortcut(paste) }) })
	canvas.SetOnTypedKey(func(key *fyne.KeyEvent) {
		if key.Name == fyne.KeyEscape && w.screen.FocusDialog() {
			canvas.Focused().TypedKey(key)
		} else if !w.history.Key(key.Name) && !w.front().key(key.Name) && key.Name == fyne.KeyEscape {
			w.escape()
		}
	})
}

func (w *window) find() {
	w.review.Diff.Close()
	w.front().conversation.Find()
}

// escape takes one step back. It never interrupts Claude: input methods use the key too.
func (w *window) escape() {
	switch {
	case w.history.Visible():
		w.showHistory(false)
	case w.review.Diff.Close():
	case w.front().conversation.CloseFind():
	case !w.front().composer.Focused():
		w.focusComposer()
	case w.agent.ID != "":
		w.openAgent(api.Agent{})
	}
}

// nextNeeding returns the next session that needs the user or, failing that, has unread replies. It is "" if there is none.
func (w *window) nextNeeding() string {
	listed := inListOrder(w.app.engine.Sessions)
	at := slices.IndexFunc(listed, func(s api.Session) bool { return s.ID == w.shown })
	others := slices.Concat(listed[at+1:], listed[:max(at, 0)])
	for _, needs := range []func(api.Session) bool{needsYou, func(s api.Session) bool { return w.app.memory.unread(s.ID) > 0 }} {
		if next := slices.IndexFunc(others, needs); next >= 0 {
			return others[next].ID
		}
	}
	return ""
}

func (w *window) goToNeeding() {
	if next := w.nextNeeding(); next != "" {
		w.choose(next)
	}
}

func (w *window) step(by int) {
	listed := inListOrder(w.app.engine.Sessions)
	at := slices.IndexFunc(listed, func(s api.Session) bool { return s.ID == w.shown })
	if len(listed) > 0 {
		w.choose(listed[max(at+by+len(listed), 0)%len(listed)].ID)
	}
}
