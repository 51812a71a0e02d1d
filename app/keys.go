package app

import (
	"fyne.io/fyne/v2"

	"kaiwu/app/ui"
	"kaiwu/engine/api"
)

// bindKeys gives a window its shortcuts, and deals with the keys that no control takes.
func bindKeys(w *window) {
	w.screen.Bind(switcherKeys, func() { openSwitcher(w) })
	for _, bound := range commands(w) {
		if bound.keys.Key != "" {
			w.screen.Bind(bound.keys, func() { runCommand(w, func(c command) bool { return c.keys == bound.keys }) })
		}
	}
	canvas := w.screen.Canvas
	// Typing on a button, or with nothing focused, goes to the dialog or the active session.
	typing := func(do func(field textField)) {
		if !w.screen.FocusDialog() {
			w.focus()
		}
		if field, ok := canvas.Focused().(textField); ok {
			do(field)
		}
	}
	canvas.SetOnTypedRune(func(r rune) { typing(func(field textField) { field.TypedRune(r) }) })
	canvas.AddShortcut(ui.TextExpected{}, func(fyne.Shortcut) { typing(func(textField) {}) }) // an input method's first key
	canvas.AddShortcut(&fyne.ShortcutPaste{}, func(paste fyne.Shortcut) { typing(func(field textField) { field.TypedShortcut(paste) }) })
	canvas.SetOnTypedKey(func(key *fyne.KeyEvent) {
		if key.Name == fyne.KeyEscape && w.screen.FocusDialog() {
			canvas.Focused().TypedKey(key)
		} else if !w.history.Key(key.Name) && !w.sides.active.front().key(key.Name) && key.Name == fyne.KeyEscape {
			escape(w)
		}
	})
}

// textField is a field or a terminal, and no button.
type textField interface {
	fyne.Focusable
	fyne.Shortcutable
}

// escape takes one step back. It never interrupts Claude: input methods use the key too.
func escape(w *window) {
	switch p := w.sides.active; {
	case w.history.Visible():
		w.showHistory(false)
	case p.review.Diff.Close():
	case p.front().conversation.CloseFind():
	case !p.front().composer.Focused():
		w.focus()
	case p.agent.ID != "":
		p.openAgent(api.Agent{})
	}
}
