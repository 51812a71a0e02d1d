package hooks

import (
	"encoding/json"
	"os"
	"path/filepath"
)

// Before 2.1.358 one event name that Claude does not know silently disables a plugin's
// whole hooks file. So the newer events have a plugin of their own.
var plugins = []struct {
	name   string
	events []string
}{
	{"kaiwu", []string{
		SessionStart, SessionEnd, UserPromptSubmit, MessageDisplay, PreToolUse, PermissionRequest,
		PostToolUse, PostToolUseFailure, PreCompact, SubagentStop, Stop, StopFailure,
	}},
	{"kaiwu-models", []string{PostModelSwitch}},
}

// requestSeconds is how long a request can be answered from Kaiwu by its hook. Claude's default is ten minutes.
const requestSeconds = 24 * 60 * 60

type handler struct {
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args"` // with args, Claude uses no shell
	Timeout int      `json:"timeout,omitempty"`
}

type matcher struct {
	Hooks []handler `json:"hooks"`
}

// Target says which program a session's hooks run, and where it reports.
type Target struct {
	Kaiwu   string
	DataDir string
	Session string
	// NoPlugins is for a Claude that refuses --plugin-dir. The hooks then go into a --settings, to be joined with the user's.
	NoPlugins bool
}

// Install writes the plugins below dir and returns the arguments that make Claude load them.
func Install(dir string, target Target) ([]string, error) {
	wanted := plugins
	if target.NoPlugins {
		wanted = plugins[:1] // an event name that Claude does not know would spoil the user's own settings too
	}
	var args []string
	for _, plugin := range wanted {
		arg, err := InstallOne(dir, plugin.name, target, plugin.events...)
		if err != nil {
			return nil, err
		}
		args = append(args, arg)
	}
	return args, nil
}

// InstallOne is Install for one plugin with just these events.
func InstallOne(dir, name string, target Target, events ...string) (arg string, err error) {
	matchers := map[string][]matcher{}
	for _, event := range events {
		hook := handler{Type: "command", Command: target.Kaiwu, Args: []string{"hook", target.DataDir, target.Session, event}}
		if asksUser(event) {
			hook.Timeout = requestSeconds
		}
		matchers[event] = []matcher{{Hooks: []handler{hook}}}
	}
	list, _ := json.Marshal(matchers)
	root, content := filepath.Join(dir, name), `{"hooks":`+string(list)+`}`
	if target.NoPlugins {
		return "--settings=" + root + ".json", write(root+".json", content)
	}
	if err := write(filepath.Join(root, ".claude-plugin", "plugin.json"), `{"name":"`+name+`"}`); err != nil {
		return "", err
	}
	return "--plugin-dir=" + root, write(filepath.Join(root, "hooks", "hooks.json"), content)
}

// asksUser reports whether the event's hook waits for an answer of the user's.
func asksUser(event string) bool { return event == PermissionRequest || event == Elicitation }

func write(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o600)
}
