package main

import (
	"errors"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver"

	"kaiwu/app/clipboard"
)

// readClipboard is ui.ReadClipboard.
func (d *desktop) readClipboard(toolkit fyne.Clipboard) (text string, read bool) {
	text, err := clipboard.Text(d.x11Window())
	if errors.Is(err, clipboard.ErrAskToolkit) {
		return toolkit.Content(), true
	}
	d.app.Report(err)
	return text, err == nil
}

// x11Window returns one of the app's windows, or 0 on another system.
func (d *desktop) x11Window() (id uintptr) {
	for _, window := range d.fyne.Driver().AllWindows() {
		if window, native := window.(driver.NativeWindow); native {
			window.RunNative(func(context any) {
				if x11, is := context.(driver.X11WindowContext); is && x11.WindowHandle != 0 {
					id = x11.WindowHandle
				}
			})
		}
	}
	return id
}
