//go:build !windows

package workspace

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/workspace/draft"
)

// lookAtEverything makes every call that only looks.
func lookAtEverything(r repo) {
	ctx := r.t.Context()
	repository := r.open()
	_, _ = repository.Changes(ctx)
	var drafts []draft.Comment
	for _, area := range api.Areas {
		for _, path := range []string{"f", "sub"} {
			file := api.ChangedFile{Area: area, Path: path}
			if draft, err := repository.Draft(ctx, api.NewComment{ChangedFile: file, Line: 1, Removed: true}); err == nil {
				drafts = append(drafts, draft)
			}
			_, _ = repository.Diff(ctx, api.DiffRequest{ChangedFile: file}, drafts)
		}
	}
	Place(ctx, r.dir, append(drafts, draft.Comment{Path: "renamed", Anchor: draft.Anchor{Lines: []string{"x"}}}))
	must(Complete(ctx, r.dir, "", 0))
	_ = CheckWorktree(ctx, &api.Worktree{Path: r.dir, Branch: "main", Repository: filepath.Join(r.dir, ".git")})
}

func TestLookingRunsNoProgramOfTheRepository(t *testing.T) {
	setting := func(name string) func(repo, string) {
		return func(r repo, program string) { r.git("config", name, program) }
	}
	inSubmodule := func(r repo, program string) {
		sub := repo{r.t, filepath.Join(r.dir, "sub")}
		sub.write("f", "one\n", ".gitattributes", "* filter=inner diff=inner\n")
		sub.git("init")
		sub.commit()
		r.write(".gitmodules", "[submodule \"sub\"]\npath = sub\nurl = ./sub\nignore = none\n")
		r.git("add", "sub", ".gitmodules")
		sub.write("f", "two\n")
		sub.commit()
		sub.write("f", "six\n")
		sub.git("config", "filter.inner.clean", program)
		sub.git("config", "diff.inner.textconv", program)
		r.git("config", "diff.submodule", "diff")
		r.git("config", "status.submoduleSummary", "true")
	}
	for name, c := range map[string]struct {
		configure func(r repo, program string)
		// plain is a git command that does run it, which shows that the test can fail.
		plain []string
	}{
		"fsmonitor":      {setting("core.fsmonitor"), []string{"status"}},
		"external diff":  {setting("diff.external"), []string{"diff"}},
		"diff driver":    {setting("diff.a=b.c.command"), []string{"diff"}},
		"textconv":       {setting("diff.a=b.c.textconv"), []string{"diff"}},
		"process filter": {setting("filter.a=b.c.process"), []string{"diff"}},
		"submodule":      {inSubmodule, []string{"diff"}},
		"pager": {func(r repo, program string) {
			for _, name := range []string{"core.pager", "pager.diff", "pager.status", "pager.branch"} {
				r.git("config", name, program)
			}
		}, nil}, // git pages only on a terminal
		"required clean filter, in an included file": {func(r repo, program string) {
			r.write(".git/more", "[filter \"a=b.c\"]\nrequired\nclean = "+program+"\n")
			r.git("config", "include.path", "more")
		}, []string{"diff"}},
		"hook": {func(r repo, program string) {
			check(os.MkdirAll(filepath.Join(r.dir, ".git", "hooks"), 0o700))
			check(os.Symlink(program, filepath.Join(r.dir, ".git", "hooks", "post-index-change")))
		}, []string{"status"}},
		"fetch of a partial clone": {func(r repo, program string) {
			blob := r.git("rev-parse", "HEAD:touched")
			r.write("touched", "changed\n")
			check(os.Remove(filepath.Join(r.dir, ".git", "objects", blob[:2], blob[2:])))
			for name, value := range map[string]string{
				"remote.origin.url": r.dir, "remote.origin.promisor": "true", "remote.origin.uploadpack": program, "protocol.file.allow": "always",
			} {
				r.git("config", name, value)
			}
		}, []string{"diff"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t, "f", "one\n", "touched", "same\n", ".gitattributes", "* filter=a=b.c diff=a=b.c\n")
			r.write("f", "two\n")
			r.git("add", "f")
			r.write("f", "six\n")
			check(os.Chtimes(filepath.Join(r.dir, "touched"), time.Time{}, time.Now().Add(-time.Hour)))
			scratch := must(os.MkdirTemp("", "program")) // the test's own folder has its name in it, which a shell would read
			defer os.RemoveAll(scratch)
			program := filepath.Join(scratch, "program")
			check(os.WriteFile(program, []byte("#!/bin/sh\ntouch "+program+".ran\n"), 0o700))
			c.configure(r, program)

			lookAtEverything(r)
			same(t, r.diff(api.ChangedFile{Path: "f"}), "1 0 two", "0 1 six")
			if exists(program + ".ran") {
				t.Fatal("the program ran")
			}
			if c.plain != nil {
				if output, _ := r.try(c.plain...); !exists(program + ".ran") {
					t.Errorf("plain git does not run it either:\n%s", output)
				}
			}
		})
	}
}
