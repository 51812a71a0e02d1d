package app

// What the tray, the notifications and the first run need from the main window.

// Open reports whether the window is on the screen.
func (a *App) Open() bool { return a.wanted }

// Shown returns the session that the window shows, or "" if it is closed or shows none.
func (a *App) Shown() string {
	if !a.wanted || (a.window != nil && a.window.history.Visible()) {
		return ""
	}
	return a.memory.selected()
}

// Refresh reads again what the user may have changed in another program: files, comments and the branch.
func (a *App) Refresh() {
	if a.wanted && a.window != nil {
		a.window.header.readBranch()
		a.window.review.Reread()
	}
}
