//go:build !linux

package native

import "context"

// FindTray reports that a tray icon can be offered and is shown, as it always is on macOS and Windows.
func FindTray(context.Context) (possible, shown bool) { return true, true }

// HasDisplay reports that there is a screen to open a window on.
func HasDisplay() bool { return true }

// WatchTray tells that tray icons are shown.
func WatchTray(_ context.Context, changed func(shown bool)) { changed(true) }
