package launch

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"kaiwu/engine/api"
)

// SettingsUnreadable means that the user's --settings is not a JSON object, or names no file that holds one.
const SettingsUnreadable api.Code = "launch.settings_unreadable"

const settingsFlag = "--settings"

// Join returns Kaiwu's own arguments and then the user's, for a Claude that starts in dir.
// Claude heeds only the last --settings. So that one comes to hold Kaiwu's too, if need be as a file in private.
func Join(own, user []string, dir, private string) ([]string, error) {
	args := slices.Concat(own, user)
	places := settingsPlaces(args)
	if len(places) < 2 || places[0] >= len(own) {
		return args, nil
	}
	valueAt := func(i int) string { return strings.TrimPrefix(args[i], settingsFlag+"=") }
	last := places[len(places)-1]
	joined, err := readSettings(valueAt(last), dir)
	for _, place := range places {
		if err == nil && place < len(own) && place != last {
			var more json.RawMessage
			more, err = readSettings(valueAt(place), dir)
			joined = merge(joined, more)
		}
	}
	if err != nil {
		return nil, err
	}
	// They may hold secrets. Those that the user kept off the disk stay off it, and those from a file stay out of the arguments.
	value := string(joined)
	if !isInline(valueAt(last)) {
		value = filepath.Join(private, "settings.json")
		if err := os.WriteFile(value, joined, 0o600); err != nil {
			return nil, api.StorageFailed.With(api.Args{Path: private, Detail: err.Error()})
		}
	}
	args[last] = strings.TrimSuffix(args[last], valueAt(last)) + value
	return args, nil
}

// settingsPlaces returns the index of each argument that holds the value of a --settings.
func settingsPlaces(args []string) (places []int) {
	for i, arg := range args {
		if arg == "--" {
			break
		}
		if strings.HasPrefix(arg, settingsFlag+"=") || (i > 0 && args[i-1] == settingsFlag) {
			places = append(places, i)
		}
	}
	return places
}

func isInline(settings string) bool { return strings.HasPrefix(strings.TrimSpace(settings), "{") }

func readSettings(source, dir string) (json.RawMessage, error) {
	text, name := []byte(source), "{…}"
	var err error
	if !isInline(source) {
		if name = source; !filepath.IsAbs(name) {
			name = filepath.Join(dir, name)
		}
		text, err = readText(name)
	}
	if strings.TrimSpace(string(text)) == "" {
		text = []byte("{}") // as Claude reads an empty file
	}
	if err = cmp.Or(err, json.Unmarshal(text, new(map[string]json.RawMessage))); err != nil {
		return nil, SettingsUnreadable.With(api.Args{Path: name, Detail: err.Error()})
	}
	return text, nil
}

// merge joins two values as Claude joins its settings files: objects key by key, lists end to end, and otherwise the later wins.
func merge(earlier, later json.RawMessage) json.RawMessage {
	var fields, laterFields map[string]json.RawMessage
	var items, laterItems []json.RawMessage
	switch {
	case json.Unmarshal(earlier, &fields) == nil && fields != nil && json.Unmarshal(later, &laterFields) == nil:
		for name, value := range laterFields {
			fields[name] = merge(fields[name], value)
		}
		later, _ = json.Marshal(fields)
	case json.Unmarshal(earlier, &items) == nil && json.Unmarshal(later, &laterItems) == nil:
		later, _ = json.Marshal(append(items, laterItems...))
	}
	return later
}

// settingsFiles are the user's and the project's files that can set variables for a Claude in dir. The last one wins.
func settingsFiles(env []string, dir string) []string {
	files := []string{StateFile(env), filepath.Join(ClaudeDir(env), "settings.json")}
	if dir == "" {
		return files
	}
	files = append(files, filepath.Join(dir, ".claude", "settings.json"))
	for _, folder := range slices.Backward(append([]string{dir}, TrustSources(env, dir)...)) {
		files = append(files, filepath.Join(folder, ".claude", "settings.local.json"))
	}
	return files
}

// backendSettings is what a settings file says about the backend.
type backendSettings struct {
	Env    map[string]json.RawMessage `json:"env"`
	Helper string                     `json:"apiKeyHelper"`
}

func readBackendSettings(file string) (settings backendSettings) {
	text, _ := readText(file) // what cannot be read, Claude does not apply
	_ = json.Unmarshal(text, &settings)
	return settings
}

// readText returns a file as UTF-8, whatever byte order mark it was saved with.
func readText(file string) ([]byte, error) {
	raw, err := os.ReadFile(file)
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	return text, err
}
