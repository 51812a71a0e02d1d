// Package system does what macOS and Windows expect of an app and Fyne leaves out: quitting when asked, reopening, and the Dock.
// It decides nothing. Its functions are for the UI thread.
package system

// App is what the system is told about the app, and what it tells the app on the UI thread.
type App struct {
	// ID is the one that the app's notifications and shortcuts have.
	ID string
	// CloseLabel names the item of macOS's menu bar that closes the window in front.
	CloseLabel string
	// OnEnding saves what must not be lost. The process can end the moment that it returns.
	OnEnding func()
	// OnReopen is told of a click on the running app in the Dock or Finder.
	OnReopen func()
}
