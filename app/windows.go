package app

import (
	"slices"
	"time"
)

// typistsPause is how long after a key the user still counts as being in the middle of a sentence.
const typistsPause = 2 * time.Second

// windows are the main window and those that sessions have to themselves. They show each session in at most one place.
type windows struct {
	app  *App
	main *window
	own  []*window

	// used is the window that the user last turned to. inFront is the same while it has the desktop's focus, and otherwise nil.
	used, inFront *window
	// typed is when the user last typed to a session. It is the zero Time once they have sent what they typed.
	typed time.Time
	keys  int // how often they have typed
	// removing is a session that the user is removing in one of the windows.
	removing string
}

func newWindows(a *App) *windows {
	main := newWindow(a, false)
	return &windows{app: a, main: main, used: main}
}

func (ws *windows) all() []*window { return append([]*window{ws.main}, ws.own...) }

func (ws *windows) anyOpen() bool { return ws.main.open || len(ws.own) > 0 }

func (ws *windows) update() {
	for _, w := range ws.all() {
		w.update()
	}
}

// activity is what the user is at. It changes when they type, or turn to another session.
type activity struct {
	session string
	keys    int
}

func (ws *windows) doing() activity {
	if ws.used.screen == nil {
		return activity{}
	}
	return activity{ws.used.sides.active.session, ws.keys}
}

// typing reports whether the user is in the middle of a sentence.
func (ws *windows) typing() bool { return ws.inFront != nil && time.Since(ws.typed) < typistsPause }

func (ws *windows) noteTyping() { ws.typed, ws.keys = time.Now(), ws.keys+1 }

// ownWindow returns the window that a session has to itself, or nil.
func (ws *windows) ownWindow(session string) *window {
	for _, w := range ws.own {
		if w.sides.placeOf(session) != nil {
			return w
		}
	}
	return nil
}

// show brings a session to the front with the keyboard in it: where it already is, or else in the main window.
func (ws *windows) show(session string) *place {
	w := ws.turnTo(session)
	w.raise()
	return w.sides.active
}

// turnTo makes a session the active one of the window that it belongs in, and returns that.
func (ws *windows) turnTo(session string) *window {
	w := ws.ownWindow(session)
	if w == nil {
		w = ws.main
	}
	w.prepare()
	w.history.Close()
	w.sides.turnTo(session)
	return w
}

// showUnasked is show for a wish that did not come from the window's own keys or buttons, and so may arrive in
// the middle of a sentence. The session then appears without the keyboard. The result is nil if it could not appear.
func (ws *windows) showUnasked(session string) *place {
	if !ws.typing() {
		return ws.show(session)
	}
	if w := ws.ownWindow(session); w != nil {
		return w.sides.active
	}
	if !ws.main.open { // opening it would take the desktop's focus
		return nil
	}
	if ws.inFront == ws.main {
		ws.main.sides.putAside(session)
	} else {
		ws.main.sides.turnTo(session)
	}
	ws.main.update()
	return ws.main.sides.placeOf(session)
}

// moveOut gives the session of a place a window of its own. The place stays, empty, for the keys
// that are typed before the new window has the focus.
func (ws *windows) moveOut(from *place) {
	w := newWindow(ws.app, true)
	w.build([]placing{from.placing}, 0)
	ws.own = append(ws.own, w)
	ws.main.update()
	w.raise()
}

// moveBack closes a session's own window and shows the session in the main one.
func (ws *windows) moveBack(session string) {
	own := ws.ownWindow(session)
	if own == nil {
		return
	}
	ws.main.open = true // first, because the app may quit with its last window
	ws.close(own)
	ws.show(session)
}

func (ws *windows) close(w *window) {
	w.open = false
	if w.rest(); w == ws.main {
		w.frame.Hide()
	} else {
		ws.own = slices.DeleteFunc(ws.own, func(other *window) bool { return other == w })
		w.frame.Close()
	}
	if ws.inFront == w {
		ws.inFront = nil
	}
	if ws.used == w {
		if ws.used = ws.main; !ws.main.open && len(ws.own) > 0 {
			ws.used = ws.own[0]
		}
	}
	ws.main.update()
	ws.app.config.OnClosed()
}

// noteFocus learns that a window has the desktop's focus.
func (ws *windows) noteFocus(w *window) {
	if w == ws.inFront || !w.open {
		return
	}
	if ws.used, ws.inFront = w, w; w.own {
		ws.main.sides.closeVacated()
	}
	ws.update()
	ws.app.tell() // a notification about a session that is now in front is withdrawn
}

// expectFocus is called just before some window of the app gets the desktop's focus. Fyne does not say which,
// except to the control that has the focus within it. So each must have such a control.
func (ws *windows) expectFocus() {
	ws.inFront = nil
	for _, w := range ws.all() {
		if w.open && w.screen != nil {
			w.keepFocus()
			w.reread()
		}
	}
}
