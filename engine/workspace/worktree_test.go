package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kaiwu/engine/api"
)

func TestAWorktreeBeginsAtTheLastCommitAndLeavesNothingBehind(t *testing.T) {
	r := newRepo(t, "sub/f", "committed\n")
	r.write("sub/f", "not committed\n")
	w, dir, err := AddWorktree(t.Context(), filepath.Join(r.dir, "sub"), t.TempDir(), "--修复 ../it.lock")
	check(err)
	same(t, []string{dir, string(must(os.ReadFile(filepath.Join(dir, "f")))), must(Branch(t.Context(), dir))},
		filepath.Join(w.Path, "sub"), "committed\n", w.Branch)
	if !strings.HasPrefix(w.Branch, "kaiwu/修复-it-lock-") {
		t.Errorf("the branch is %s", w.Branch)
	}
	check(CheckWorktree(t.Context(), w))
	check(RemoveWorktree(t.Context(), w))
	if list := r.git("worktree", "list") + r.git("branch"); exists(w.Path) || strings.Contains(list, "kaiwu/") {
		t.Errorf("left behind:\n%s", list)
	}
	same(t, r.changes(), "unstaged modified sub/f +1 -1")

	_, _, err = AddWorktree(t.Context(), newRepo(t).dir, t.TempDir(), "")
	fails(t, err, api.NoCommit)
	_, _, err = AddWorktree(t.Context(), t.TempDir(), t.TempDir(), "")
	fails(t, err, api.NotRepository)
}

func TestWhatKeepsAWorktreeFromBeingRemovedUnasked(t *testing.T) {
	commit := func(work repo) {
		work.write("f", "changed\n")
		work.commit()
	}
	for name, c := range map[string]struct {
		do   func(main, work repo, branch string)
		want api.Code
	}{
		"a change":        {func(_, work repo, _ string) { work.write("f", "changed\n") }, api.WorktreeUnsaved},
		"an ignored file": {func(_, work repo, _ string) { work.write(".env", "x") }, api.WorktreeIgnored},
		"a commit":        {func(_, work repo, _ string) { commit(work) }, api.WorktreeUnmerged},
		"a new file that status is set to hide": {func(_, work repo, _ string) {
			work.git("config", "status.showUntrackedFiles", "no")
			work.write("new/file", "x")
		}, api.WorktreeUnsaved},
		"a change that git is told to overlook": {func(_, work repo, _ string) {
			work.git("update-index", "--assume-unchanged", "f")
			work.write("f", "changed\n")
		}, api.WorktreeIgnored},
		"a commit on no branch": {func(_, work repo, _ string) {
			work.git("switch", "--detach")
			commit(work)
		}, api.WorktreeUnmerged},
		"a commit that is pushed but not merged": {func(main, work repo, branch string) {
			commit(work)
			main.git("update-ref", "refs/remotes/origin/"+branch, branch)
		}, api.WorktreeUnmerged},
		"a commit, and the folder is gone": {func(_, work repo, _ string) {
			commit(work)
			check(os.RemoveAll(work.dir))
		}, api.WorktreeUnmerged},
		"the repository is gone": {func(main, _ repo, _ string) { check(os.RemoveAll(main.dir)) }, api.WorktreeUnchecked},
		"a merged commit": {func(main, work repo, branch string) {
			commit(work)
			main.git("merge", branch)
		}, ""},
		"the user removed it all": {func(main, work repo, branch string) {
			main.git("worktree", "remove", work.dir)
			main.git("branch", "-D", branch)
		}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			main := newRepo(t, "f", "one\n", ".gitignore", ".env\n")
			w, dir, err := AddWorktree(t.Context(), main.dir, t.TempDir(), "")
			check(err)
			c.do(main, repo{t, dir}, w.Branch)
			if err := CheckWorktree(t.Context(), w); c.want != "" {
				fails(t, err, c.want)
			} else if err != nil {
				t.Error(err)
			}
			check(RemoveWorktree(t.Context(), w))
			if branches, _ := main.try("branch"); exists(w.Path) || strings.Contains(branches, w.Branch) {
				t.Errorf("left behind: %s", branches)
			}
		})
	}
}

func TestTheLastWorktreeWithACommitIsNotRemovedUnasked(t *testing.T) {
	first, dir, err := AddWorktree(t.Context(), newRepo(t, "f", "one\n").dir, t.TempDir(), "")
	check(err)
	work := repo{t, dir}
	work.write("f", "changed\n")
	work.commit()
	second, _, err := AddWorktree(t.Context(), dir, t.TempDir(), "")
	check(err)
	check(CheckWorktree(t.Context(), first))
	check(RemoveWorktree(t.Context(), first))
	fails(t, CheckWorktree(t.Context(), second), api.WorktreeUnmerged)
}
