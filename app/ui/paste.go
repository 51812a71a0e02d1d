package ui

import "fyne.io/fyne/v2"

// ReadClipboard returns the text that a paste inserts, or false if the clipboard could not be read and the user has been told.
// Fyne waits without end for the program that holds the clipboard, so the desktop app puts a reader with a deadline here.
var ReadClipboard = func(clipboard fyne.Clipboard) (text string, read bool) { return clipboard.Content(), true }

// readClipboard is a clipboard whose text has been read already.
type readClipboard struct {
	fyne.Clipboard
	text string
}

func (c readClipboard) Content() string { return c.text }

// paste asks for the clipboard's text once, and inserts it before any later key.
func (e *Entry) paste(clipboard fyne.Clipboard) {
	switch text, read := ReadClipboard(clipboard); {
	case !read:
	case text == "" && e.OnPasteOther != nil:
		e.OnPasteOther()
	default:
		e.Entry.TypedShortcut(&fyne.ShortcutPaste{Clipboard: foldingClipboard{readClipboard{clipboard, text}, e}})
	}
}
