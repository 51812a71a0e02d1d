// Package settings reads and edits the settings file, and reads the feature flags.
package settings

import "kaiwu/engine/api"

// Settings are the user's choices, with defaults for all that the file leaves out.
type Settings struct {
	Claude struct {
		UnifiedTerminal bool
		TerminalHost    string
		ResumeLarge     string
		WorkspaceTrust  string
		AgentTeams      bool
		// Path has a leading ~ replaced by the user's home folder.
		Path string
		// Profile and Controls are for new sessions that name none.
		Profile           string
		Controls          api.Controls
		MaxThinkingTokens int
		Checkpoints       bool
		// AdvancedOptions is a JSON object, or empty.
		AdvancedOptions string
	}
	BusySend api.Delivery
	Language string
}

// Load reads the file at path; a missing file gives the defaults. So does one with a mistake, along with the error.
func Load(path string) (Settings, error) {
	var settings Settings
	doc, err := readDocument(path)
	for _, key := range keys {
		key.store(&settings, doc.value(key))
	}
	return settings, err
}

// List returns every key with the value in force.
func List(path string) ([]api.Setting, error) {
	doc, err := readDocument(path)
	if err != nil {
		return nil, err
	}
	return doc.list(), nil
}

// Defaults returns every key with its default.
func Defaults() []api.Setting { return document{}.list() }

// Pick returns the setting that name means, read as leniently as Set reads it.
func Pick(list []api.Setting, name string) (api.Setting, error) {
	for _, setting := range list {
		if setting.Key == foldName(name) {
			return setting, nil
		}
	}
	return api.Setting{}, unknownKey(name)
}
