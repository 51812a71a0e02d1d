package ui

import (
	"math"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver"

	"kaiwu/app/inputmethod"
)

// TextInput is a control that an input method can write into. Finished text arrives through TypedRune.
// It calls Screen.CaretMoved when its caret moves, and when it gets or loses the focus.
type TextInput interface {
	fyne.CanvasObject
	fyne.Focusable
	// Caret returns the top of the line that candidates belong under, within the control, and its height.
	Caret() (top fyne.Position, height float32)
	// Compose draws a composition at the caret, in place of the last. It is no part of the control's text.
	Compose(inputmethod.Composition)
}

// TextExpected is a shortcut that a canvas gets when the user begins to write while no TextInput has the focus.
type TextExpected struct{}

// ShortcutName implements fyne.Shortcut.
func (TextExpected) ShortcutName() string { return "TextExpected" }

// InputWindows answers an input method for every window of the app, by way of the TextInput that has the focus there.
type InputWindows struct {
	// Handle returns the system's handle of a window, or 0 before it has one.
	Handle func(fyne.Window) inputmethod.Window

	system       inputmethod.System
	compositions map[fyne.Canvas]shownComposition
	// moved has the windows whose caret the system is about to be told of.
	moved map[fyne.Canvas]bool
}

// shownComposition belongs to its window, as it does for the input method, so it follows the focus.
type shownComposition struct {
	inputmethod.Composition
	in TextInput // nil while none has the focus
}

// inputWindows is nil until UseInputMethod is called. Like Fyne's app, there is one in a process.
var inputWindows *InputWindows

// UseInputMethod connects every window, present or future, to the input method that start returns.
func UseInputMethod(start func(inputmethod.Windows) inputmethod.System) *InputWindows {
	inputWindows = &InputWindows{Handle: nativeHandle, compositions: map[fyne.Canvas]shownComposition{}, moved: map[fyne.Canvas]bool{}}
	inputWindows.system = start(inputWindows)
	return inputWindows
}

func nativeHandle(window fyne.Window) (handle inputmethod.Window) {
	if native, ok := window.(driver.NativeWindow); ok {
		native.RunNative(func(context any) {
			switch context := context.(type) {
			case driver.X11WindowContext:
				handle = inputmethod.Window(context.WindowHandle)
			case driver.WindowsWindowContext:
				handle = inputmethod.Window(context.HWND)
			case driver.MacWindowContext:
				handle = inputmethod.Window(context.NSWindow)
			}
		})
	}
	return handle
}

// CaretMoved tells the input method to look for the caret again, once the present event has been dealt with.
func (s *Screen) CaretMoved() {
	w := inputWindows
	if w == nil || w.moved[s.Canvas] {
		return
	}
	w.moved[s.Canvas] = true
	queued := false
	s.Do(func() {
		defer delete(w.moved, s.Canvas)
		if !queued { // Fyne runs this at once when it has stopped, and GLFW would panic then
			return
		}
		w.show(s.Canvas, w.compositions[s.Canvas].Composition)
		for _, window := range fyne.CurrentApp().Driver().AllWindows() {
			if handle := w.Handle(window); window.Canvas() == s.Canvas && handle != 0 {
				w.system.CaretMoved(handle)
			}
		}
	})
	queued = true
}

// Do implements inputmethod.Windows.
func (w *InputWindows) Do(then func()) { fyne.Do(then) }

func (w *InputWindows) canvas(handle inputmethod.Window) (fyne.Canvas, bool) {
	for _, window := range fyne.CurrentApp().Driver().AllWindows() {
		if handle != 0 && w.Handle(window) == handle {
			return window.Canvas(), true
		}
	}
	return nil, false
}

// ExpectText implements inputmethod.Windows. A button in a dialog or menu keeps the focus, as it does for a typed letter.
func (w *InputWindows) ExpectText(handle inputmethod.Window) {
	canvas, ok := w.canvas(handle)
	if !ok {
		return
	}
	if _, ready := canvas.Focused().(TextInput); ready || (canvas.Focused() != nil && canvas.Overlays().Top() != nil) {
		return
	}
	if shortcuts, ok := canvas.(fyne.Shortcutable); ok {
		shortcuts.TypedShortcut(TextExpected{})
	}
}

// Caret implements inputmethod.Windows.
func (w *InputWindows) Caret(handle inputmethod.Window) (inputmethod.Caret, bool) {
	canvas, ok := w.canvas(handle)
	if !ok {
		return inputmethod.Caret{}, false
	}
	input, ok := canvas.Focused().(TextInput)
	if !ok {
		return inputmethod.Caret{}, false
	}
	top, height := input.Caret()
	top = top.Add(fyne.CurrentApp().Driver().AbsolutePositionForObject(input))
	// Scale leaves out the doubling on a Retina display, and so do the points of macOS.
	scaled := func(length float32) int { return int(math.Round(float64(length * canvas.Scale()))) }
	return inputmethod.Caret{X: scaled(top.X), Y: scaled(top.Y), Height: scaled(height)}, true
}

// Compose implements inputmethod.Windows.
func (w *InputWindows) Compose(handle inputmethod.Window, composition inputmethod.Composition) {
	if composition.Text != "" {
		w.ExpectText(handle)
	}
	if canvas, ok := w.canvas(handle); ok {
		w.show(canvas, composition)
	}
}

// Type implements inputmethod.Windows. As with GLFW, control characters are left out.
func (w *InputWindows) Type(handle inputmethod.Window, text string) {
	canvas, ok := w.canvas(handle)
	for _, r := range text {
		switch {
		case !ok, unicode.IsControl(r):
		case canvas.Focused() != nil:
			canvas.Focused().TypedRune(r)
		case canvas.OnTypedRune() != nil:
			canvas.OnTypedRune()(r)
		}
	}
}

func (w *InputWindows) show(canvas fyne.Canvas, composition inputmethod.Composition) {
	before := w.compositions[canvas].in
	input, _ := canvas.Focused().(TextInput)
	if w.compositions[canvas] = (shownComposition{composition, input}); composition.Text == "" {
		delete(w.compositions, canvas)
	}
	if before != nil && before != input {
		before.Compose(inputmethod.Composition{})
	}
	if input != nil {
		input.Compose(composition)
	}
}
