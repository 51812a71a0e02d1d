// Package inputmethod is what the app's windows and the system's input method say to each other.
// Fyne and GLFW leave that out. Package system speaks for each system, and package ui for the windows.
package inputmethod

import "unicode/utf16"

// Window is the system's handle of a window: an X11 id, an HWND or an NSWindow.
type Window uintptr

// Caret is the line that candidates appear under. It is measured from the top left corner of the
// window's content, in the system's units: points on macOS, and pixels elsewhere.
type Caret struct{ X, Y, Height int }

// Composition is text that the user is still putting together, such as pinyin. Without Text there is none.
type Composition struct {
	Text string
	// Cursor counts the characters of Text that come before the cursor.
	Cursor int
}

// FromUTF16 returns the composition whose cursor the system gives in UTF-16 units. One beyond the text is at its end.
func FromUTF16(text string, cursor uint) Composition {
	units := utf16.Encode([]rune(text))
	return Composition{text, len(utf16.Decode(units[:min(cursor, uint(len(units)))]))}
}

// Windows is the app's side. It is called on the UI thread.
type Windows interface {
	// Do runs a function on the UI thread. It alone may be called from other goroutines.
	Do(func())
	// ExpectText says that the user has begun to write, so that a field should have the focus.
	ExpectText(Window)
	// Caret is false if nothing in the window takes text now.
	Caret(Window) (Caret, bool)
	// Compose shows a composition at the caret. Only a system that does not draw it calls this.
	Compose(Window, Composition)
	// Type enters finished text that does not come by way of GLFW.
	Type(Window, string)
}

// System is the system's side. It is called on the UI thread.
type System interface {
	// CaretMoved says that Windows.Caret may have a new answer.
	CaretMoved(Window)
}
