package launch

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"kaiwu/hosts/process"
)

// TrustSources returns the folders whose trust covers dir by Claude's rules: dir first, and then those above it,
// up to the root of its git repository. The home folder is never one: Claude asks there every time.
func TrustSources(env []string, dir string) []string {
	var sources []string
	for dir, home := resolved(dir), resolved(process.Home(env)); ; dir = filepath.Dir(dir) {
		if dir != home {
			sources = append(sources, dir)
		} else if sources == nil {
			return nil
		}
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil || dir == filepath.Dir(dir) {
			return sources
		}
	}
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return filepath.Clean(path)
}

// ClaudeTrusts reports whether Claude's own record has one of the folders as trusted.
func ClaudeTrusts(env, folders []string) bool {
	var state struct {
		Projects map[string]struct {
			Trusted bool `json:"hasTrustDialogAccepted"`
		} `json:"projects"`
	}
	if data, err := os.ReadFile(StateFile(env)); err == nil {
		_ = json.Unmarshal(data, &state) // what cannot be read trusts nothing
	}
	return slices.ContainsFunc(folders, func(dir string) bool { return state.Projects[filepath.ToSlash(dir)].Trusted })
}
