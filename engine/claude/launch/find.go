package launch

import (
	"path/filepath"
	"slices"

	"kaiwu/engine/api"
	"kaiwu/internal/process"
)

// installed is where Claude's own installer puts it.
const installed = "~/.local/bin/claude"

// Find returns the Claude Code to run: the configured one, the first on the
// caller's PATH, or the one in the folder that Claude's own installer uses.
func Find(configured string, env []string) (string, error) {
	if configured != "" {
		path, err := process.LookPath(configured, env)
		if err != nil {
			return "", api.ClaudePathBad.With(api.Args{Path: configured})
		}
		return withoutShim(path)
	}
	for _, usual := range []string{"claude", installed} {
		if path, err := process.LookPath(usual, env); err == nil {
			return withoutShim(path)
		}
	}
	return "", api.ClaudeMissing.Err()
}

// FindAll returns what Find does, and then every other Claude Code in the usual places.
// If the first is a launcher script, the program that it starts is likely among the others.
func FindAll(configured string, env []string) ([]string, error) {
	first, err := Find(configured, env)
	if err != nil {
		return nil, err
	}
	var places []string
	for _, dir := range filepath.SplitList(process.Getenv(env, "PATH")) {
		if filepath.IsAbs(dir) {
			places = append(places, filepath.Join(dir, "claude"))
		}
	}
	all := []string{first}
	for _, place := range append(places, installed) {
		if path, err := Find(place, env); err == nil && !slices.Contains(all, path) {
			all = append(all, path)
		}
	}
	return all, nil
}
