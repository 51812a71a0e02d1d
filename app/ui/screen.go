// Package ui holds the controls and layouts that Kaiwu's views are built from.
package ui

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"kaiwu/app/theme"
	"kaiwu/assets"
	"kaiwu/engine/api"
)

// Screen is what every view needs from the window that it is in.
type Screen struct {
	Canvas fyne.Canvas
	Words  *assets.Catalog
	// Do runs a function on the UI thread. It alone may be called from other goroutines.
	Do func(func())
	// Now and After are the clock. After runs its function on the UI thread.
	Now   func() time.Time
	After func(time.Duration, func())
	// OnDialogClosed, if set, is told that the window has the keyboard back.
	OnDialogClosed func()

	bound map[string]func() // by the shortcut's name
}

// NewScreen returns a screen on the real clock.
func NewScreen(canvas fyne.Canvas, words *assets.Catalog, do func(func())) *Screen {
	after := func(wait time.Duration, then func()) { time.AfterFunc(wait, func() { do(then) }) }
	return &Screen{Canvas: canvas, Words: words, Do: do, Now: time.Now, After: after}
}

// Say returns one of the desktop app's own messages.
func (s *Screen) Say(id string) string { return s.SayWith(id, api.Args{}) }

// SayWith returns one that has arguments.
func (s *Screen) SayWith(id string, args api.Args) string { return s.Words.Format("desktop."+id, args) }

// Explain puts an error into words. Where the engine's advice is for the command line, the window has its own.
func (s *Screen) Explain(err error) string {
	problem := api.AsProblem(err)
	if own := "desktop." + string(problem.Code); s.Words.Text(own) != own {
		return s.Words.Format(own, problem.Args)
	}
	return s.Words.Error(err)
}

// Relayout lays the window out again, after something in it has changed its height.
func (s *Screen) Relayout() {
	s.Canvas.Content().Refresh()
	for _, overlay := range s.Canvas.Overlays().List() {
		overlay.Refresh()
	}
}

// ShowMenu opens a menu below from, or above it where there is no room.
func (s *Screen) ShowMenu(from fyne.CanvasObject, items ...*fyne.MenuItem) {
	for _, item := range items {
		item.Label += "    " // Fyne leaves no room after the longest label
	}
	menu := widget.NewPopUpMenu(fyne.NewMenu("", items...), s.Canvas)
	corner, size := fyne.CurrentApp().Driver().AbsolutePositionForObject(from), menu.MinSize()
	at := corner.AddXY(0, from.Size().Height+theme.Tight)
	if at.Y+size.Height > s.Canvas.Size().Height {
		at.Y = corner.Y - size.Height - theme.Tight
	}
	at.X = min(at.X, s.Canvas.Size().Width-size.Width-theme.Gap)
	menu.ShowAtPosition(at)
}

// ShowIf shows or hides an object.
func ShowIf(shown bool, object fyne.CanvasObject) {
	if shown {
		object.Show()
	} else {
		object.Hide()
	}
}

// Mode names a permission mode. One that we do not know keeps Claude's name for it.
func (s *Screen) Mode(mode api.Mode) string {
	if !slices.Contains(api.Modes, mode) {
		return string(mode)
	}
	return s.Say("mode." + string(mode))
}

// Effort names a level of effort in the same way.
func (s *Screen) Effort(effort api.Effort) string {
	if !slices.Contains(api.Efforts, effort) {
		return string(effort)
	}
	return s.Say("effort." + string(effort))
}
