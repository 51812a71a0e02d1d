package native

import (
	"context"
	"os"

	"github.com/godbus/dbus/v5"
)

// FindTray reports whether a tray icon can be offered at all, and whether anything shows it
// just now. Stock GNOME has no tray; elsewhere the panel may start after the app.
func FindTray(ctx context.Context) (possible, shown bool) {
	bus, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err != nil {
		return false, false
	}
	defer bus.Close()
	if bus.Auth(nil) != nil || bus.Hello() != nil {
		return false, false
	}
	err = bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.NameHasOwner", 0, "org.kde.StatusNotifierWatcher").Store(&shown)
	return true, shown && err == nil
}

// HasDisplay reports whether there is a screen to open a window on.
func HasDisplay() bool { return os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") != "" }
