package app

// What the tray, the notifications and the first run need from the windows.

// Open reports whether any of the app's windows is on the screen.
func (a *App) Open() bool { return a.windows.anyOpen() }

// InFront returns the sessions on show in the window that last got the desktop's focus.
// There are none if that is another kind of window, such as the settings.
func (a *App) InFront() []string {
	if a.windows.inFront == nil {
		return nil
	}
	return a.windows.inFront.onShow()
}

// Refresh is called each time a window is about to get the desktop's focus.
// It reads again what the user may have changed in another program: files, comments and the branch.
func (a *App) Refresh() { a.windows.expectFocus() }
