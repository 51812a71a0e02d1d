// Package native is what the desktop app needs from the user's own desktop: the environment
// of their shell, their terminal app, the tray, and being the only copy that runs.
package native

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const endpointVariable = "ANTHROPIC_BASE_URL"

type variables map[string]string

func parseVariables(env []string) variables {
	parsed := variables{}
	for _, variable := range env {
		if name, value, ok := strings.Cut(variable, "="); ok && name != "" {
			parsed[name] = value
		}
	}
	return parsed
}

func (v variables) list() []string {
	var env []string
	for _, name := range slices.Sorted(maps.Keys(v)) {
		env = append(env, name+"="+v[name])
	}
	return env
}

// mergeEnvironments lays the shell's variables over the app's own. The shell wins, as it does in a
// terminal, except over what the app was told about Kaiwu and Claude when it was started.
func mergeEnvironments(system string, own, shell variables) variables {
	// A key that the shell holds for its own endpoint must not go to the app's.
	otherEndpoint := own[endpointVariable] != "" && shell[endpointVariable] != own[endpointVariable]

	merged := maps.Clone(own)
	if own[endpointVariable] == "" && shell[endpointVariable] != "" { // nor the app's key to the shell's
		maps.DeleteFunc(merged, func(name, _ string) bool { return ofBackend(name) })
	}
	for name, value := range shell {
		_, given := merged[name]
		backend := ofBackend(name)
		ours := backend || strings.HasPrefix(name, "CLAUDE_") || strings.HasPrefix(name, "KAIWU_")
		if keepOwn := (given && ours) || (backend && otherEndpoint); !keepOwn {
			merged[name] = value
		}
	}
	for _, ofThatShell := range []string{"_", "SHLVL", "PWD", "OLDPWD"} {
		delete(merged, ofThatShell)
	}
	merged["PATH"] = joinPaths(shell["PATH"], own["PATH"])
	if merged["LC_ALL"]+merged["LC_CTYPE"]+merged["LANG"] == "" {
		merged["LANG"] = utf8Locale(system)
	}
	return merged
}

func ofBackend(name string) bool {
	return strings.HasPrefix(name, "ANTHROPIC_") || strings.HasPrefix(name, "CLAUDE_CODE_OAUTH_")
}

// joinPaths keeps the folders of second that first lacks: Debian's /etc/profile starts PATH afresh.
func joinPaths(first, second string) string {
	folders := filepath.SplitList(first)
	for _, folder := range filepath.SplitList(second) {
		if !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return strings.Join(folders, string(os.PathListSeparator))
}

func utf8Locale(system string) string {
	if system == "darwin" {
		return "en_US.UTF-8"
	}
	return "C.UTF-8"
}
