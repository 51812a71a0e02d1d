package workspace

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"kaiwu/engine/api"
)

const (
	branchPrefix = "kaiwu/"
	longestSlug  = 40
	// mostNamed is how many files a question about a worktree names.
	mostNamed = 5
)

// AddWorktree checks the last commit of dir's repository out below parent, on a new branch named after name.
// It also returns the folder there that corresponds to dir.
func AddWorktree(ctx context.Context, dir, parent, name string) (*api.Worktree, string, error) {
	r, err := Open(ctx, dir)
	if api.NotRepository.Is(err) && isBare(ctx, dir) {
		r, err = &Repository{git: git{dir: dir}}, nil
	}
	if err != nil {
		return nil, "", err
	}
	base, err := r.line(ctx, "rev-parse", "--verify", "--quiet", "HEAD")
	if err != nil {
		return nil, "", api.NoCommit.With(api.Args{Path: r.dir})
	}
	shared, err := r.line(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir")
	if err != nil {
		return nil, "", err
	}
	label := slug(cmp.Or(name, filepath.Base(r.dir))) + "-" + api.NewID("", 5)
	w := &api.Worktree{Path: filepath.Join(parent, label), Branch: branchPrefix + label, Repository: filepath.FromSlash(shared)}
	if err := os.MkdirAll(parent, 0o700); err != nil { // git would leave it as open as the umask allows
		return nil, "", err
	}
	// Filters run here, as in any checkout: without them, files of git-lfs or git-crypt would be useless.
	checkout := git{dir: r.dir, checksOut: true}
	if _, err := checkout.run(ctx, "branch", "--no-track", w.Branch, base); err != nil {
		return nil, "", err
	}
	inside := filepath.Join(w.Path, r.prefix)
	if _, err = checkout.run(ctx, "worktree", "add", "--quiet", w.Path, w.Branch); err == nil {
		err = os.MkdirAll(inside, 0o777) // dir may hold nothing that is committed
	}
	if err != nil {
		_ = RemoveWorktree(ctx, w)
		return nil, "", err
	}
	return w, inside, nil
}

// isBare reports whether dir is, or leads to, a repository that has no checkout of its own.
func isBare(ctx context.Context, dir string) bool {
	answer, _ := git{dir: dir}.line(ctx, "rev-parse", "--is-bare-repository")
	return answer == "true"
}

// CheckoutRunsPrograms reports whether the repository's own settings make a checkout run a filter or a fetch.
func CheckoutRunsPrograms(ctx context.Context, dir string) bool {
	listing, _ := git{dir: dir}.line(ctx, "config", "--list", "--name-only", "--show-scope") // AddWorktree says what is wrong
	for line := range strings.Lines(listing) {
		scope, name, _ := strings.Cut(strings.TrimSpace(line), "\t")
		runs := strings.HasPrefix(name, "filter.") || strings.HasSuffix(name, ".promisor") || strings.Contains(name, "partialclone")
		if runs && (scope == "local" || scope == "worktree") {
			return true
		}
	}
	return false
}

// slug keeps of a name what is safe in both a branch and a folder.
func slug(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	runes := []rune(strings.Join(words, "-"))
	return cmp.Or(string(runes[:min(len(runes), longestSlug)]), "session")
}

// CheckWorktree returns nil only if removing the worktree and its branch is known to lose nothing.
func CheckWorktree(ctx context.Context, w *api.Worktree) error {
	var unsaved, others []string
	var head string
	var commits int
	var err error
	if exists(w.Path) {
		unsaved, others, head, err = filesAtStake(ctx, w)
	}
	if err == nil && exists(w.Repository) {
		commits, err = unmerged(ctx, w, head)
	}
	args := api.Args{Path: w.Path, Name: w.Branch, Count: commits}
	switch {
	case err != nil:
		problem := api.AsProblem(err)
		args.Detail = cmp.Or(problem.Args.Detail, w.Repository)
		return api.WorktreeUnchecked.With(args)
	case len(unsaved) > 0:
		args.Detail = some(unsaved)
		return api.WorktreeUnsaved.With(args)
	case commits > 0:
		return api.WorktreeUnmerged.With(args)
	case len(others) > 0:
		args.Detail = some(others)
		return api.WorktreeIgnored.With(args)
	}
	return nil
}

// filesAtStake returns the changed files, those that git does not look after, and the commit that is checked out.
func filesAtStake(ctx context.Context, w *api.Worktree) (unsaved, others []string, head string, err error) {
	r, err := Open(ctx, w.Path)
	if err != nil {
		return nil, nil, "", err
	}
	if r.prefix != "" { // it lost its .git file, and this is a repository further up
		return nil, nil, "", api.NotRepository.With(api.Args{Path: w.Path})
	}
	files, statusErr := r.status(ctx, "--untracked-files=normal", "--ignored")
	for _, file := range files {
		if file.Area == ignored {
			others = append(others, file.Path)
		} else if !slices.Contains(unsaved, file.Path) && len(unsaved) <= mostNamed {
			unsaved = append(unsaved, file.Path)
		}
	}
	// Records are "TAG MODE HASH STAGE\tPATH". Git reports no change to a submodule here, nor to a file it was told to skip.
	index, indexErr := r.line(ctx, "ls-files", "-v", "--stage", "-z")
	for record := range strings.SplitSeq(index, "\x00") {
		facts, name, found := strings.Cut(record, "\t")
		path := filepath.Join(r.dir, name)
		if strings.Contains(facts, " 160000 ") {
			path = filepath.Join(path, ".git")
		} else if !found || facts[0] == 'H' {
			continue
		}
		if exists(path) {
			others = append(others, name)
		}
	}
	head, err = r.line(ctx, "rev-parse", "HEAD")
	return unsaved, others, head, cmp.Or(statusErr, indexErr, err)
}

// unmerged counts the commits of the branch and of head that no other branch has. A pushed copy of this one is not another.
// Those that it began with count too, since the branch that they came from may be gone.
func unmerged(ctx context.Context, w *api.Worktree, head string) (int, error) {
	branch := "refs/heads/" + w.Branch
	count, err := git{dir: w.Repository}.line(ctx, "--git-dir=.", "rev-list", "--count", "--ignore-missing",
		branch, cmp.Or(head, branch), "--not",
		"--exclude="+w.Branch, "--branches", "--exclude=*/"+w.Branch, "--remotes", "--")
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(count)
}

// RemoveWorktree deletes the worktree and its branch, whatever they hold.
func RemoveWorktree(ctx context.Context, w *api.Worktree) error {
	if exists(w.Repository) {
		shared := git{dir: w.Repository, options: []string{"--git-dir=."}}
		// It fails for a worktree that git has forgotten, which is then only a folder, and for a locked one, which stays.
		if _, err := shared.run(ctx, "worktree", "remove", "--force", w.Path); err != nil && strings.Contains(api.AsProblem(err).Args.Detail, "locked working tree") {
			return err
		}
		// Git refuses if the user has the branch checked out elsewhere, or has deleted it. Both are as they should be.
		defer func() { _, _ = shared.run(ctx, "branch", "--delete", "--force", w.Branch) }()
	}
	return os.RemoveAll(w.Path)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func some(names []string) string {
	if len(names) > mostNamed {
		names = append(names[:mostNamed], "…")
	}
	return strings.Join(names, ", ")
}
