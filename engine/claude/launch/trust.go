package launch

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kaiwu/internal/process"
)

// TrustSources returns the folders whose trust covers dir by Claude's rules: dir first, and then those above it,
// up to the root of its git repository. The home folder is never one: Claude asks there every time.
// In a linked worktree the repository's main folder counts too, and comes first: that is where Claude records the answer.
func TrustSources(env []string, dir string) []string {
	var sources []string
	for dir, home := resolved(dir), resolved(process.Home(env)); ; dir = filepath.Dir(dir) {
		if dir != home {
			sources = append(sources, dir)
		} else if sources == nil {
			return nil
		}
		if main := mainFolder(dir); main != "" && main != home {
			return slices.Insert(sources, 0, main)
		}
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil || dir == filepath.Dir(dir) {
			return sources
		}
	}
}

// mainFolder returns the main checkout, or the bare repository, of which root is a linked worktree, or else "".
// Any folder can come with a .git file that names a trusted repository, so the repository must name root in return.
func mainFolder(root string) string {
	link := filepath.Join(root, ".git")
	own := pathIn(link, "gitdir:")
	if own == "" || pathIn(filepath.Join(own, "gitdir"), "") != link {
		return ""
	}
	shared := pathIn(filepath.Join(own, "commondir"), "")
	switch {
	case filepath.Dir(own) != filepath.Join(shared, "worktrees"):
		return ""
	case filepath.Base(shared) == ".git":
		return filepath.Dir(shared)
	}
	return shared
}

// pathIn returns the path that one of git's files holds after a prefix, or "" if there is no such file.
func pathIn(file, prefix string) string {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	text, _ := os.ReadFile(file)
	path := filepath.FromSlash(strings.TrimSpace(strings.TrimPrefix(string(text), prefix)))
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	return resolved(path)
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
