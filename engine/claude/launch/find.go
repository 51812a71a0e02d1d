package launch

import (
	"kaiwu/engine/api"
	"kaiwu/internal/process"
)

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
	for _, usual := range []string{"claude", "~/.local/bin/claude"} {
		if path, err := process.LookPath(usual, env); err == nil {
			return withoutShim(path)
		}
	}
	return "", api.ClaudeMissing.Err()
}
