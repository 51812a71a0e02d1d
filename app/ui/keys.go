package ui

import (
	"runtime"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"kaiwu/app/text"
)

// Keys is a key that is pressed with Ctrl, or on macOS with Cmd.
type Keys struct {
	Key   fyne.KeyName
	Shift bool
}

// Shortcut returns the keys as Fyne reports them.
func (k Keys) Shortcut() fyne.Shortcut {
	shortcut := &desktop.CustomShortcut{KeyName: k.Key, Modifier: fyne.KeyModifierShortcutDefault}
	if k.Shift {
		shortcut.Modifier |= fyne.KeyModifierShift
	}
	return shortcut
}

func (k Keys) String() string {
	if k.Key == "" {
		return ""
	}
	name := "Ctrl+"
	if runtime.GOOS == "darwin" {
		name = "Cmd+"
	}
	if k.Shift {
		name += "Shift+"
	}
	if k.Key == fyne.KeyReturn {
		return name + "Enter"
	}
	return name + string(k.Key)
}

// Bind makes keys act wherever the focus is, unless a dialog or menu is open.
func (s *Screen) Bind(keys Keys, action func()) {
	if s.bound == nil {
		s.bound = map[string]func(){}
		s.Canvas.AddShortcut(&fyne.ShortcutCopy{}, func(shortcut fyne.Shortcut) { copySelected(shortcut.(*fyne.ShortcutCopy)) })
	}
	act := func() {
		if s.Canvas.Overlays().Top() == nil {
			action()
		}
	}
	s.bound[keys.Shortcut().ShortcutName()] = act // a field keeps every shortcut from the canvas
	s.Canvas.AddShortcut(keys.Shortcut(), func(fyne.Shortcut) { act() })
}

func copySelected(shortcut *fyne.ShortcutCopy) {
	if selected := text.Selected(); selected != "" {
		shortcut.Clipboard.SetContent(selected)
	}
}

func canvasOf(object fyne.CanvasObject) fyne.Canvas {
	return fyne.CurrentApp().Driver().CanvasForObject(object)
}

// passOn deals with a key that the focused control has no use for.
func passOn(from fyne.CanvasObject, key *fyne.KeyEvent) {
	canvas := canvasOf(from)
	if canvas == nil {
		return
	}
	switch dialog, inDialog := canvas.Overlays().Top().(*Dialog); {
	case key.Name == fyne.KeyRight, key.Name == fyne.KeyDown:
		canvas.FocusNext()
	case key.Name == fyne.KeyLeft, key.Name == fyne.KeyUp:
		canvas.FocusPrevious()
	case inDialog && key.Name == fyne.KeyEscape:
		dialog.Close()
	case !inDialog && canvas.OnTypedKey() != nil:
		canvas.OnTypedKey()(key)
	}
}

// FocusFirst gives the focus to the first control within object, and reports whether there was one.
func (s *Screen) FocusFirst(object fyne.CanvasObject) bool {
	if !object.Visible() {
		return false
	}
	if control, ok := object.(fyne.Focusable); ok {
		s.Canvas.Focus(control)
		return true
	}
	if container, ok := object.(*fyne.Container); ok {
		for _, child := range container.Objects {
			if s.FocusFirst(child) {
				return true
			}
		}
	}
	return false
}
