package engine

import (
	"path/filepath"

	"kaiwu/assets"
	"kaiwu/engine/api"
	"kaiwu/engine/claude/launch"
	"kaiwu/engine/homedir"
	"kaiwu/engine/profiles"
	"kaiwu/engine/profiles/keyring"
	"kaiwu/engine/settings"
)

// setup is what the user has set up in one home. It reads the files each time, so that an edit takes effect at once.
type setup struct {
	home homedir.Home
	// kaiwu is the copy of this executable that relays, hooks and helpers run from. See keepProgram.
	kaiwu string
}

func (u setup) settings() (settings.Settings, error) { return settings.Load(u.home.SettingsFile()) }

// words returns the catalogue of the chosen language, or of the system's if the settings cannot be read.
func (u setup) words() *assets.Catalog {
	return assets.Open(func() string {
		current, _ := u.settings()
		return current.Language
	})
}

// say translates a text that passes through no client, such as one that is shown inside the terminal.
func (u setup) say(text *api.Problem) string { return u.words().Error(text) }

// profiles returns the profiles, with the keyring of the caller's login.
func (u setup) profiles(caller api.Caller) profiles.Shelf {
	return profiles.Shelf{Home: u.home, Keyring: keyring.Keyring{Kaiwu: u.kaiwu, Caller: caller}}
}

func (u setup) findClaude(caller api.Caller) (string, error) {
	current, err := u.settings()
	if err != nil {
		return "", err
	}
	return launch.Find(current.Claude.Path, caller.Env)
}

func (u setup) attachmentsDir(session string) string {
	return filepath.Join(u.home.Data, "attachments", session)
}
