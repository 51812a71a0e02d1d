// Package native is what the desktop app needs from the user's own desktop: the environment
// of their shell, their terminal app, the tray, and being the only copy that runs.
package native

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kaiwu/engine/claude/variables"
	"kaiwu/internal/process"
)

// mergeEnvironments lays the shell's variables over the app's own. The shell wins, as it does in a
// terminal, except over what the app was told about Kaiwu and Claude when it was started.
func mergeEnvironments(system string, own, shell []string) []string {
	ownEndpoint, shellEndpoint := process.Getenv(own, variables.Endpoint), process.Getenv(shell, variables.Endpoint)
	// A key that the shell holds for its own endpoint must not go to the app's.
	otherEndpoint := ownEndpoint != "" && shellEndpoint != ownEndpoint
	if ownEndpoint == "" && shellEndpoint != "" { // nor the app's key to the shell's
		own = slices.DeleteFunc(slices.Clone(own), variables.OfBackend)
	}
	merged := own
	for _, variable := range shell {
		name, _, _ := strings.Cut(variable, "=")
		given := slices.ContainsFunc(own, func(other string) bool { return strings.HasPrefix(other, name+"=") })
		backend := variables.OfBackend(name)
		ours := variables.IsClaudes(name) || strings.HasPrefix(name, "KAIWU_")
		if keepOwn := (given && ours) || (backend && otherEndpoint); !keepOwn {
			merged = process.Setenv(merged, variable)
		}
	}
	merged = process.Unsetenv(merged, "_", "SHLVL", "PWD", "OLDPWD") // they were about that shell
	merged = process.Setenv(merged, "PATH="+joinPaths(process.Getenv(shell, "PATH"), process.Getenv(own, "PATH")))
	if len(process.Only(merged, "LC_ALL", "LC_CTYPE", "LANG")) == 0 {
		merged = process.Setenv(merged, "LANG="+utf8Locale(system))
	}
	return merged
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
