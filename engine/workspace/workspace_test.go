package workspace

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/engine/workspace/draft"
)

func TestMain(m *testing.M) {
	check(os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull))
	check(os.Setenv("GIT_CONFIG_NOSYSTEM", "1"))
	m.Run()
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func same(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func fails(t *testing.T, err error, code api.Code) {
	t.Helper()
	if !code.Is(err) {
		t.Errorf("got %v, want %s", err, code)
	}
}

// repo is a repository that a test works in with the real git.
type repo struct {
	t   *testing.T
	dir string
}

// newRepo commits the files, given as name and content in turn.
func newRepo(t *testing.T, files ...string) repo {
	r := repo{t, filepath.Join(must(filepath.EvalSymlinks(t.TempDir())), "项目 $(x) 'a'")}
	check(os.Mkdir(r.dir, 0o700))
	r.git("init", "-b", "main")
	if len(files) > 0 {
		r.write(files...)
		r.commit()
	}
	return r
}

func (r repo) try(args ...string) (string, error) {
	command := exec.CommandContext(r.t.Context(), "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.invalid"}, args...)...)
	command.Dir = r.dir
	output, err := command.CombinedOutput()
	return strings.TrimSpace(string(output)), err
}

func (r repo) git(args ...string) string {
	r.t.Helper()
	output, err := r.try(args...)
	if err != nil {
		r.t.Fatalf("git %q: %v\n%s", args, err, output)
	}
	return output
}

func (r repo) commit() {
	r.git("add", "-A")
	r.git("commit", "-m", "a commit")
}

func (r repo) write(files ...string) {
	for pair := range slices.Chunk(files, 2) {
		path := filepath.Join(r.dir, pair[0])
		check(os.MkdirAll(filepath.Dir(path), 0o700))
		check(os.WriteFile(path, []byte(pair[1]), 0o600))
	}
}

func (r repo) open() *Repository { return must(Open(r.t.Context(), r.dir)) }

func (r repo) changes() (rows []string) {
	for _, f := range must(r.open().Changes(r.t.Context())).Files {
		row := fmt.Sprintf("%s %s %s +%d -%d", f.Area, f.Status, strings.TrimPrefix(f.OldPath+">"+f.Path, ">"), f.Added, f.Removed)
		rows = append(rows, row+map[bool]string{true: " binary"}[f.Binary]+map[bool]string{true: " uncounted"}[f.Uncounted])
	}
	return rows
}

func (r repo) diff(file api.ChangedFile, drafts ...draft.Comment) (rows []string) {
	diff := must(r.open().Diff(r.t.Context(), api.DiffRequest{ChangedFile: file}, drafts))
	for _, l := range diff.Lines {
		if l.Kind != api.HunkLine {
			rows = append(rows, fmt.Sprintf("%d %d %s", l.Old, l.New, l.Text)+map[bool]string{true: "$"}[l.NoNewline]+strings.Join(l.Comments, ""))
		}
	}
	if diff.Binary {
		return append(rows, "binary")
	}
	return rows
}

func TestChangesOfEveryKind(t *testing.T) {
	const moved = "1\n2\n3\n4\n5\n6\n7\n8\n9\n"
	r := newRepo(t, "both", "a\n", "gone", "x\n", "old", moved+"end\n", "pic", "\x00a", "touched", "t\n", "[x]", "1\n", "x", "1\n", ".gitignore", "*.log\n")
	r.git("mv", "old", "新 名")
	r.write("both", "a\nb\n", "新 名", moved+"END\n")
	r.git("add", "-A")
	r.write("both", "a\n-- b\n@@ c", "pic", "\x00b", "touched", "t\n", "[x]", "2\n", "x", "3\n", "a.log", "", "sub/new", "\uFEFFone\r\ntwo", "sub/raw", "\x00")
	check(os.Remove(filepath.Join(r.dir, "gone")))
	check(os.Symlink(t.TempDir(), filepath.Join(r.dir, "link")))
	index := must(os.ReadFile(filepath.Join(r.dir, ".git", "index")))

	same(t, r.changes(),
		"staged modified both +1 -0", "staged renamed old>新 名 +1 -1",
		"unstaged modified [x] +1 -1", "unstaged modified both +2 -1", "unstaged deleted gone +0 -1",
		"unstaged modified pic +0 -0 binary", "unstaged modified x +1 -1",
		"untracked added link +1 -0", "untracked added sub/new +2 -0", "untracked added sub/raw +0 -0 binary")
	same(t, r.diff(api.ChangedFile{Area: api.Staged, Path: "both"}), "1 1 a", "0 2 b")
	same(t, r.diff(api.ChangedFile{Path: "both"}), "1 1 a", "2 0 b", "0 2 -- b", "0 3 @@ c$")
	same(t, r.diff(api.ChangedFile{Area: api.Staged, Path: "新 名", OldPath: "old"}), "7 7 7", "8 8 8", "9 9 9", "10 0 end", "0 10 END")
	same(t, r.diff(api.ChangedFile{Path: "[x]"}), "1 0 1", "0 1 2")
	same(t, r.diff(api.ChangedFile{Path: "gone"}), "1 0 x")
	same(t, r.diff(api.ChangedFile{Path: "pic"}), "binary")
	same(t, r.diff(api.ChangedFile{Area: api.Untracked, Path: "sub/new"}), "0 1 one", "0 2 two$")
	same(t, r.diff(api.ChangedFile{Area: api.Untracked, Path: "sub/raw"}), "binary")
	if !slices.Equal(index, must(os.ReadFile(filepath.Join(r.dir, ".git", "index")))) {
		t.Error("looking changed git's index")
	}
	r.dir = filepath.Join(r.dir, "sub")
	same(t, r.diff(api.ChangedFile{Path: "x"}), "1 0 1", "0 1 3")
}

func TestBeforeTheFirstCommitAndInAConflict(t *testing.T) {
	r := newRepo(t)
	r.write("f", "base\n")
	r.git("add", "f")
	same(t, r.changes(), "staged added f +1 -0")
	same(t, r.diff(api.ChangedFile{Area: api.Staged, Path: "f"}), "0 1 base")
	same(t, []string{must(Branch(t.Context(), r.dir))}, "main")
	r.commit()
	r.git("switch", "-c", "side")
	r.write("f", "theirs\n")
	r.commit()
	r.git("switch", "--detach", "main")
	r.write("f", "ours\n")
	r.commit()
	_, _ = r.try("merge", "side")
	same(t, r.changes(), "conflicted modified f +0 -0 uncounted")
	same(t, r.diff(api.ChangedFile{Area: api.Conflicted, Path: "f"}), "0 1 <<<<<<< HEAD", "1 2 ours", "0 3 =======", "0 4 theirs", "0 5 >>>>>>> side")
	same(t, []string{must(Branch(t.Context(), r.dir))}, r.git("rev-parse", "--short", "HEAD"))
}

func TestAHugeDiffComesInPages(t *testing.T) {
	r := newRepo(t, "big", "")
	var text strings.Builder
	for i := range 50_000 {
		fmt.Fprintln(&text, "line", i+1)
	}
	r.write("big", text.String(), "minified", strings.Repeat("长", longestLine))
	same(t, r.changes(), "unstaged modified big +50000 -0", "untracked added minified +1 -0")
	page := func() api.Diff {
		return must(r.open().Diff(t.Context(), api.DiffRequest{ChangedFile: api.ChangedFile{Path: "big"}, From: 49_999, Count: 10}, nil))
	}
	last := page()
	if last.Total != 50_001 || len(last.Lines) != 2 || last.Lines[1].New != 50_000 || last.Lines[1].Text != "line 50000" {
		t.Errorf("got %+v", last)
	}
	if r.write("big", "other\n"); page().Revision == last.Revision {
		t.Error("the revision did not change")
	}
	same(t, r.diff(api.ChangedFile{Area: api.Untracked, Path: "minified"}), "0 1 "+strings.Repeat("长", longestLine/3)+"…$")

	check(os.Truncate(filepath.Join(r.dir, "minified"), mostBytes+1))
	same(t, r.changes()[1:], "untracked added minified +0 -0 uncounted")
	_, err := r.open().Diff(t.Context(), api.DiffRequest{ChangedFile: api.ChangedFile{Area: api.Untracked, Path: "minified"}}, nil)
	fails(t, err, api.FileTooLarge)
}

func TestBadFoldersAndPathsAreNamed(t *testing.T) {
	plain := t.TempDir()
	_, err := Open(t.Context(), plain)
	fails(t, err, api.NotRepository)
	_, err = Open(t.Context(), filepath.Join(plain, "gone"))
	fails(t, err, api.FolderMissing)
	same(t, []string{must(Branch(t.Context(), plain))}, "")

	r := newRepo(t, "f", "one\n", "pic", "\x00")
	check(os.WriteFile(filepath.Join(plain, "outside"), []byte("text\n"), 0o600))
	check(os.Symlink(plain, filepath.Join(r.dir, "link")))
	for path, code := range map[string]api.Code{
		"../f": api.OutsideRepository, filepath.Join(plain, "outside"): api.OutsideRepository, "": api.OutsideRepository,
		"link/outside": api.FileUnreadable, "none": api.FileUnreadable, "pic": api.FileNotText, "f": api.NoSuchLine,
	} {
		_, err := r.open().Draft(t.Context(), api.NewComment{ChangedFile: api.ChangedFile{Path: path}, Line: 1, EndLine: 2})
		fails(t, err, code)
	}

	t.Setenv("GIT_DIR", filepath.Join(r.dir, ".git"))
	_, err = Open(t.Context(), plain)
	fails(t, err, api.NotRepository)
	t.Setenv("PATH", plain)
	_, err = Open(t.Context(), r.dir)
	fails(t, err, api.GitMissing)
}

func TestComplete(t *testing.T) {
	r := newRepo(t, ".gitignore", "build/\n", "README.md", "", "src/main.go", "", "src/domain.go", "", "src/文档/说明.md", "", "gone-main", "")
	r.write("build/main", "", "maintainers", "")
	check(os.Remove(filepath.Join(r.dir, "gone-main")))
	offers := func(typed string, limit int) []string { return must(Complete(t.Context(), r.dir, typed, limit)) }
	same(t, offers("MAIN", 0), "maintainers", "src/main.go", "src/domain.go")
	same(t, offers("", 4), ".gitignore", "README.md", "maintainers", "src/")
	same(t, offers("src/", 0), "src/domain.go", "src/main.go", "src/文档/", "src/文档/说明.md")
	same(t, offers("s说md", 0), "src/文档/说明.md")
	same(t, offers("*", 0))

	check(os.RemoveAll(filepath.Join(r.dir, ".git")))
	same(t, offers("main", 0), "maintainers", "build/main", "src/main.go", "src/domain.go")
}
