//go:build !darwin && !windows

package system

// HasDock says whether users start the app with a click on the icon that also brings its window back.
const HasDock = false

// Join has nothing to do: a logout sends a signal, on which Fyne quits.
func Join(App) error { return nil }

// ComeForward has nothing to do: the window manager restores a window that asks for the focus.
func ComeForward() {}

// StepBack has nothing to do.
func StepBack() {}
