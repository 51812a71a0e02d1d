package claudetest

import (
	"encoding/json"
	"path/filepath"
)

// User is how the person in a world has set Claude up: login, settings, trusted folders, servers and keys.
type User struct {
	w      *World
	habits habits
	// settings is what ClaudeSettings last wrote.
	settings string
}

// Trust records in Claude's own file that the user trusts these folders. Call it while no Claude runs.
func (u *User) Trust(dirs ...string) {
	u.w.t.Helper()
	var state map[string]json.RawMessage
	u.w.Check(json.Unmarshal([]byte(u.w.ReadFile(u.w.claudeState())), &state))
	projects := map[string]json.RawMessage{}
	if state["projects"] != nil {
		u.w.Check(json.Unmarshal(state["projects"], &projects))
	}
	for _, dir := range dirs {
		projects[filepath.ToSlash(dir)] = json.RawMessage(`{"hasTrustDialogAccepted":true}`)
	}
	data, err := json.Marshal(projects)
	u.w.Check(err)
	u.SetClaudeState("projects", string(data))
}

// ClaudeSettings replaces the user's own settings for Claude with this JSON. A lived-in home adds its own.
func (u *User) ClaudeSettings(settings string) {
	u.w.t.Helper()
	u.settings = u.withHabits(settings)
	u.w.WriteFile(u.w.ClaudeSettingsFile(), u.settings)
}

// ExpectSettingsUntouched checks that the user's settings for Claude are as ClaudeSettings wrote them, to the byte.
func (u *User) ExpectSettingsUntouched() {
	u.w.t.Helper()
	if now := u.w.ReadFile(u.w.ClaudeSettingsFile()); now != u.settings {
		u.w.t.Fatalf("the user's settings are %s, want %s", now, u.settings)
	}
}

// SetClaudeState sets one entry of Claude's own file to this JSON. Call it while no Claude runs.
func (u *User) SetClaudeState(name, value string) {
	u.w.t.Helper()
	var state map[string]json.RawMessage
	u.w.Check(json.Unmarshal([]byte(u.w.ReadFile(u.w.claudeState())), &state))
	state[name] = json.RawMessage(value)
	data, err := json.Marshal(state)
	u.w.Check(err)
	u.w.WriteFile(u.w.claudeState(), string(data))
}
