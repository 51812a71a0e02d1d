package claudetest

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// livedIn is the value of HomeVariable that makes every world call LiveIn.
const livedIn = "lived-in"

// StatusLine is what the status line of a lived-in home shows. It imitates what Claude draws there itself.
const StatusLine = "❯ 我的项目 ⏵⏵ bypass permissions on"

// slowHook is the name of the script that a lived-in home runs at the events in slowEvents.
const slowHook = "slow-hook"

var slowEvents = []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "Stop"}

// livedInBindings are those of somebody whose input method takes Enter, and whose Esc belongs to vim mode.
const livedInBindings = `{"bindings": [{"context": "Chat", "bindings": {
  "enter": "chat:newline", "ctrl+x enter": null, "alt+enter": "chat:submit",
  "escape": null, "ctrl+q": "chat:cancel",
  "shift+tab": null, "ctrl+x m": "chat:cycleMode",
  "meta+p": "chat:stash", "alt+m": "chat:modelPicker"}}]}`

// habits are how a world's user differs from somebody who has just installed Claude.
type habits struct {
	// submit and cancel are the keys that send the input box and interrupt a turn.
	submit, cancel Key
	// ghostText says that Claude fills an empty box with a hint or a suggestion.
	ghostText bool
	// settings are added to those that a test gives to ClaudeSettings.
	settings claudeSettings
}

// LiveIn gives the user what years of using Claude leave behind: a subscription, a launcher script, slow and
// noisy hooks, a status line, other keys, vim mode and an MCP server. Call it before the first kaiwu command.
func (u *User) LiveIn() {
	u.w.t.Helper()
	if u.habits.settings != nil {
		return // HomeVariable has seen to it
	}
	u.Subscribe()
	u.AddMCPServer()
	u.addLauncher()
	u.w.WriteFile(u.w.ClaudeBindingsFile(), livedInBindings)
	u.habits = habits{submit: Esc + Enter, cancel: Ctrl('Q'), ghostText: true, settings: claudeSettings{
		"editorMode": json.RawMessage(`"vim"`),
		"statusLine": json.RawMessage(u.script("status-line", "printf '\\033[36m%s\\033[0m\\n' '"+StatusLine+"'")),
		"hooks":      u.noisyHooks(),
	}}
	u.ClaudeSettings(`{}`)

	// Claude's own switches are as users have them. What it then asks of the network ends at Subscribe's proxy,
	// except for the plugin marketplace, which it would also try to clone over SSH.
	u.w.Unsetenv("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC")
	u.w.Setenv("CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL", "1")
	// Claude's hints and suggestions are asked for outright, since its maker's server is not there to turn them on.
	u.w.Setenv(suggestionsVariable, "1")
}

// addLauncher makes the `claude` on the PATH a script that prints a line and stays Claude's parent.
func (u *User) addLauncher() {
	launcher, installed := filepath.Join(u.w.Bin, "claude"), filepath.Join(u.w.Folder("installed"), "claude")
	u.w.Check(os.Rename(launcher, installed))
	u.w.WriteFile(launcher, "#!/bin/sh\necho 'Using the proxy of the office' >&2\n'"+installed+"' \"$@\"\nexit $?\n")
}

// noisyHooks returns a slow hook and a failing one for each of slowEvents. Both talk on stdout and stderr.
func (u *User) noisyHooks() json.RawMessage {
	slow := u.script(slowHook, "echo '检查完毕: all is well'\necho 'warning: this hook is deprecated' >&2\nsleep 0.3")
	failing := u.script("failing-hook", "echo '{not json'\necho 'notify-send: not found' >&2\nexit 1")
	var events []string
	for _, event := range slowEvents {
		events = append(events, quote(event)+`:[{"hooks":[`+slow+`,`+failing+`]}]`)
	}
	return json.RawMessage("{" + strings.Join(events, ",") + "}")
}

// script writes a script that reads its input and then runs body, and returns the entry for it in Claude's settings.
func (u *User) script(name, body string) string {
	path := filepath.Join(u.w.Home, ".claude", "scripts", name)
	u.w.WriteFile(path, "#!/bin/sh\ncat >/dev/null\n"+body+"\n")
	return `{"type":"command","command":` + quote(path) + `}`
}

// claudeSettings is a settings file of Claude's, by top-level key.
type claudeSettings map[string]json.RawMessage

// withHabits adds the user's lasting settings to a test's. The test's win, except that the hooks of both run.
func (u *User) withHabits(settings string) string {
	u.w.t.Helper()
	if u.habits.settings == nil {
		return settings
	}
	var own claudeSettings
	u.w.Check(json.Unmarshal([]byte(settings), &own))
	hooks := map[string][]json.RawMessage{}
	for _, source := range []claudeSettings{u.habits.settings, own} {
		var events map[string][]json.RawMessage
		if source["hooks"] != nil {
			u.w.Check(json.Unmarshal(source["hooks"], &events))
		}
		for event, groups := range events {
			hooks[event] = slices.Concat(hooks[event], groups)
		}
	}
	merged := maps.Clone(u.habits.settings)
	maps.Copy(merged, own)
	var err error
	merged["hooks"], err = json.Marshal(hooks)
	u.w.Check(err)
	data, err := json.Marshal(merged)
	u.w.Check(err)
	return string(data)
}
