package workspace

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"kaiwu/engine/api"
)

const (
	usualOffers = 20
	// mostWalked bounds the search in a folder that is no repository, which may be the user's whole home.
	mostWalked = 20_000
)

// Complete returns the files and folders below dir that best fit what was typed, without those that git ignores.
func Complete(ctx context.Context, dir, typed string, limit int) ([]string, error) {
	names, err := listFiles(ctx, dir)
	if err != nil {
		return nil, err
	}
	type offer struct {
		name string
		rank int
	}
	var offers []offer
	typed = strings.TrimPrefix(strings.ToLower(filepath.ToSlash(typed)), "./")
	for _, name := range withFolders(names) {
		if rank, fits := rank(strings.ToLower(name), typed); fits {
			offers = append(offers, offer{name, rank})
		}
	}
	depth := func(o offer) int { return strings.Count(strings.TrimSuffix(o.name, "/"), "/") }
	slices.SortFunc(offers, func(a, b offer) int {
		if a.rank != b.rank {
			return a.rank - b.rank
		}
		return cmp.Or(depth(a)-depth(b), strings.Compare(a.name, b.name))
	})
	best := []string{}
	for _, o := range offers {
		if len(best) == cmp.Or(limit, usualOffers) {
			break
		}
		if exists(filepath.Join(dir, o.name)) { // git lists a deleted file until that is staged
			best = append(best, o.name)
		}
	}
	return best, nil
}

func listFiles(ctx context.Context, dir string) ([]string, error) {
	listed, err := git{dir: dir}.line(ctx, "ls-files", "--cached", "--others", "--exclude-standard", "-z")
	if api.FolderMissing.Is(err) {
		return nil, err
	} else if listed != "" {
		return strings.Split(strings.TrimSuffix(listed, "\x00"), "\x00"), nil
	}
	// Level by level, so that the bound cuts off the deepest files.
	var names []string
	for queue := []string{"."}; len(queue) > 0 && len(names) < mostWalked && ctx.Err() == nil; queue = queue[1:] {
		entries, _ := fs.ReadDir(os.DirFS(dir), queue[0])
		for _, entry := range entries {
			name := path.Join(queue[0], entry.Name())
			if !entry.IsDir() {
				names = append(names, name)
			} else if !strings.HasPrefix(entry.Name(), ".") && entry.Name() != "node_modules" {
				names, queue = append(names, name+"/"), append(queue, name)
			}
		}
	}
	return names, ctx.Err()
}

// withFolders returns each name once, and each folder on the way to one.
func withFolders(names []string) []string {
	seen := make(map[string]bool, len(names))
	all := make([]string, 0, len(names))
	for _, name := range names {
		for ; name != "" && !seen[name]; name, _ = path.Split(strings.TrimSuffix(name, "/")) {
			seen[name], all = true, append(all, name)
		}
	}
	return all
}

// rank is lower for a better fit.
func rank(name, typed string) (rank int, fits bool) {
	base := path.Base(name)
	switch {
	case name == typed && strings.HasSuffix(name, "/"): // what is wanted next is in it
		return 0, false
	case strings.HasPrefix(name, typed):
		return 0, true
	case strings.HasPrefix(base, typed):
		return 1, true
	case strings.Contains(base, typed):
		return 2, true
	case strings.Contains(name, typed):
		return 3, true
	}
	for _, letter := range typed {
		if _, name, fits = strings.Cut(name, string(letter)); !fits {
			break
		}
	}
	return 4, fits
}
