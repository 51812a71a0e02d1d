package native

import (
	"errors"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

// Set adds or removes the entry.
func (item LoginItem) Set(on bool) error {
	run, _, err := registry.CreateKey(registry.CURRENT_USER, `Software\Microsoft\Windows\CurrentVersion\Run`, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer run.Close()
	if on {
		return run.SetStringValue(item.ID, windows.ComposeCommandLine(item.Argv))
	}
	if err := run.DeleteValue(item.ID); !errors.Is(err, registry.ErrNotExist) {
		return err
	}
	return nil
}
