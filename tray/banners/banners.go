// Package banners shows the notifications of macOS and Windows. Their text reaches the system as data, never as part of a script.
package banners

import "context"

// Banner is one notification. ID comes back with a click, even to a later run of the app.
type Banner struct{ ID, Title, Body string }

// Center is the system's notification centre. It is for one goroutine.
type Center interface {
	// Show may wait until the user has said whether the app can notify them.
	Show(context.Context, Banner) error
	Withdraw(id string) error
	// Close stops listening for clicks. Call it before the process ends.
	Close()
}

// App is who the notifications come from. macOS takes all but OnClick from the app's bundle.
type App struct {
	ID, Name string
	// Icon is a PNG, and Dir a folder in which to keep it.
	Icon []byte
	Dir  string
	// OnClick is called on any goroutine, and must not block.
	OnClick func(id string)
}
