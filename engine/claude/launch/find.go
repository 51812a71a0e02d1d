package launch

import (
	"os/exec"
	"path/filepath"
	"strings"

	"kaiwu/engine/api"
	"kaiwu/hosts/process"
)

// Find returns the Claude Code to run: the configured one, the first on the
// caller's PATH, or the one in the folder that Claude's own installer uses.
func Find(configured string, env []string) (string, error) {
	if configured != "" {
		path := configured
		if rest, ok := strings.CutPrefix(path, "~/"); ok {
			path = filepath.Join(home(env), rest)
		}
		path, err := process.LookPath(path, env)
		if err != nil {
			return "", api.ClaudePathBad.With(api.Args{Path: configured})
		}
		return withoutShim(path)
	}
	if path, err := process.LookPath("claude", env); err == nil {
		return withoutShim(path)
	}
	if path, err := exec.LookPath(filepath.Join(home(env), ".local", "bin", "claude")); err == nil {
		return withoutShim(path)
	}
	return "", api.ClaudeMissing.Err()
}
