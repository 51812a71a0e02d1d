package native

import (
	"context"
	"os"

	"github.com/godbus/dbus/v5"
)

const trayHost = "org.kde.StatusNotifierWatcher"

// SessionBus connects to the desktop's bus, without starting one. The connection closes when ctx ends.
func SessionBus(ctx context.Context) (*dbus.Conn, error) {
	bus, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	if err = bus.Auth(nil); err == nil {
		err = bus.Hello()
	}
	if err != nil {
		_ = bus.Close()
		return nil, err
	}
	return bus, nil
}

// FindTray reports whether a tray icon can be offered at all, and whether anything shows it
// just now. Stock GNOME has no tray; elsewhere the panel may start after the app.
func FindTray(ctx context.Context) (possible, shown bool) {
	bus, err := SessionBus(ctx)
	if err != nil {
		return false, false
	}
	defer bus.Close()
	return true, trayShown(ctx, bus)
}

func trayShown(ctx context.Context, bus *dbus.Conn) (shown bool) {
	return bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.NameHasOwner", 0, trayHost).Store(&shown) == nil && shown
}

// WatchTray tells whether anything shows tray icons, at once and at each change, until ctx ends.
func WatchTray(ctx context.Context, changed func(shown bool)) {
	bus, err := SessionBus(ctx)
	if err != nil {
		changed(false)
		return
	}
	defer bus.Close()
	signals := make(chan *dbus.Signal, 4)
	bus.Signal(signals)
	_ = bus.AddMatchSignal(dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, trayHost)) // a bus that is gone closes signals
	for open := true; open; _, open = <-signals {
		changed(trayShown(ctx, bus))
	}
}

// HasDisplay reports whether there is a screen to open a window on.
func HasDisplay() bool { return os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") != "" }
