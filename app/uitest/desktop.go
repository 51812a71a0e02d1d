package uitest

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/storage"

	"kaiwu/app/text"
)

// Desktop adds what Fyne's test driver lacks for several windows: one of them has the focus,
// each object knows its own, and they can be closed and dropped on. The User sits at the one that has the focus.
type Desktop struct {
	fyne.App
	// OnForeground is told just before a window gets the focus, as Fyne's lifecycle is.
	OnForeground func()

	user    *User
	windows []*Window
	focused *Window
}

// Window is one window of a Desktop.
type Window struct {
	fyne.Window
	desktop *Desktop
	shown   bool
	closing func()
	dropped func(fyne.Position, []fyne.URI)
}

// Desktop returns the app to make windows with.
func (u *User) Desktop() *Desktop {
	d := &Desktop{App: u.App, user: u, OnForeground: func() {}}
	fyne.SetCurrentApp(d)
	return d
}

// NewWindow implements fyne.App.
func (d *Desktop) NewWindow(title string) fyne.Window {
	w := &Window{Window: d.App.NewWindow(title), desktop: d}
	d.windows = append(d.windows, w)
	return w
}

// Windows returns those on the screen, oldest first.
func (d *Desktop) Windows() []*Window {
	return slices.DeleteFunc(slices.Clone(d.windows), func(w *Window) bool { return !w.shown })
}

// Focused returns the window that has the focus, or nil.
func (d *Desktop) Focused() *Window { return d.focused }

// SwitchTo gives a window the focus, or another program if it is nil.
func (d *Desktop) SwitchTo(w *Window) {
	if w == d.focused {
		return
	}
	if d.focused != nil && d.focused.Canvas().Focused() != nil {
		d.focused.Canvas().Focused().FocusLost()
	}
	if d.focused = w; w == nil {
		return
	}
	d.user.Window = w
	if d.OnForeground(); w.Canvas().Focused() != nil {
		w.Canvas().Focused().FocusGained()
	}
}

// Driver implements fyne.App.
func (d *Desktop) Driver() fyne.Driver { return driver{d.App.Driver(), d} }

type driver struct {
	fyne.Driver
	desktop *Desktop
}

func (d driver) CanvasForObject(object fyne.CanvasObject) fyne.Canvas {
	for _, w := range d.desktop.windows {
		if text.Shows(w.Content(), object) {
			return w.Canvas()
		}
	}
	return d.desktop.user.Window.Canvas() // in a dialog, or within a widget
}

// Show implements fyne.Window.
func (w *Window) Show() { w.shown = true }

// RequestFocus implements fyne.Window. The focus comes later, as on a real desktop.
func (w *Window) RequestFocus() {
	w.desktop.user.Do(func() {
		if w.shown {
			w.desktop.SwitchTo(w)
		}
	})
}

// Hide implements fyne.Window.
func (w *Window) Hide() {
	if w.shown = false; w.desktop.focused == w {
		w.desktop.SwitchTo(nil)
	}
}

// Close implements fyne.Window.
func (w *Window) Close() {
	w.Hide()
	w.Window.Close()
}

// SetCloseIntercept implements fyne.Window.
func (w *Window) SetCloseIntercept(closing func()) { w.closing = closing }

// SetOnDropped implements fyne.Window.
func (w *Window) SetOnDropped(dropped func(fyne.Position, []fyne.URI)) { w.dropped = dropped }

// ClickClose clicks the button in the title bar.
func (w *Window) ClickClose() { w.closing() }

// Drop drops a file on the window.
func (w *Window) Drop(at fyne.Position, path string) {
	w.dropped(at, []fyne.URI{storage.NewFileURI(path)})
}
