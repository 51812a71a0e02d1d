package keyring

import "github.com/godbus/dbus/v5"

// findBus fails where there is no session bus. The library would start one, and leave it running.
func findBus() error {
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return err
	}
	return bus.Close()
}
