// Package homedir says where one Kaiwu keeps its files and sockets.
package homedir

import (
	"os"
	"path/filepath"

	"github.com/adrg/xdg"

	"kaiwu/internal/socket"
)

// Variable moves all of Kaiwu's settings, data and sockets to one folder.
const Variable = "KAIWU_HOME"

// Home is where one Kaiwu keeps its files. There is one engine per home.
type Home struct {
	Config string
	Data   string
}

// Find returns the folder in Variable, or else the system's usual places.
func Find() (Home, error) {
	if dir := os.Getenv(Variable); dir != "" {
		dir, err := filepath.Abs(dir)
		return At(dir), err
	}
	return Home{Config: filepath.Join(xdg.ConfigHome, "kaiwu"), Data: filepath.Join(xdg.DataHome, "kaiwu")}, nil
}

// At returns the home that keeps everything in dir.
func At(dir string) Home { return Home{Config: dir, Data: dir} }

// Environment returns the variables that lead a process in any folder to this home.
func (h Home) Environment() []string {
	if h.Config != h.Data {
		return nil
	}
	return []string{Variable + "=" + h.Data}
}

// SettingsFile is the file that users also edit by hand.
func (h Home) SettingsFile() string { return filepath.Join(h.Config, "settings.toml") }

// SessionDir is for the files that a session needs while its Claude runs.
func (h Home) SessionDir(id string) string { return filepath.Join(h.Data, "sessions", id) }

// SocketDir holds the sockets of the engine, the relays and the hosts.
func (h Home) SocketDir() string { return socket.Dir(filepath.Join(h.Data, "run")) }

// EngineLock is the file that the home's engine holds locked.
func (h Home) EngineLock() string { return filepath.Join(h.Data, "engine.lock") }

// IsCopyOf is for records that name the data folder they were made in. It reports whether that is another one,
// which still exists: this home was then copied from there, and not moved or reached by a second name.
func (h Home) IsCopyOf(data string) bool {
	theirs, err := os.Stat(data)
	ours, _ := os.Stat(h.Data)
	return err == nil && !os.SameFile(theirs, ours)
}

// EngineSocket is where the engine listens.
func (h Home) EngineSocket() string { return filepath.Join(h.SocketDir(), "engine") }
