package scenarios

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

func runGit(w *claudetest.World, dir string, args ...string) string {
	return w.Run("", "git", append([]string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.invalid"}, args...)...).OK()
}

func commitProject(w *claudetest.World) {
	w.WriteFile(w.Path("main.go"), "one\ntwo\nthree\n")
	runGit(w, w.Project, "init", "-b", "main")
	runGit(w, w.Project, "add", "-A")
	runGit(w, w.Project, "commit", "-m", "first")
}

func TestDraftCommentsFollowTheirLinesAndOutliveTheEngine(t *testing.T) {
	w := parallelWorld(t)
	s := w.Start()
	fails(t, s.Try("changes"), api.NotRepository)
	commitProject(w)
	w.WriteFile(w.Path("main.go"), "one\nTWO \x1b[2J\nthree\n")
	w.WriteFile(w.Path("新.txt"), "甲\n乙\n")
	contains(t, s.Do("changes"), "unstaged   modified  +1 -1  main.go", "untracked  added     +2 -0  新.txt")
	contains(t, s.Do("changes", "main.go"), "    2       -two", "          2 +TWO \uFFFD[2J")

	first := w.Kaiwu("comment", "add", s.ID, "main.go", "3", "why?")
	w.Kaiwu("comment", "add", s.ID, "main.go", "2", "--removed", "keep this")
	w.Kaiwu("comment", "add", s.ID, "新.txt", "1-2", "改个名字")
	dropped := w.Kaiwu("comment", "add", s.ID, "main.go", "1", "never mind")
	fails(t, w.Try("comment", "add", s.ID, "main.go", "9", "text"), api.NoSuchLine)
	w.Try("comment", "add", s.ID, "main.go", "x", "text").Exits(2)
	w.Kaiwu("comment", "edit", s.ID, first, `say "why"`)
	w.Kaiwu("comment", "rm", s.ID, dropped)
	fails(t, w.Try("comment", "rm", s.ID, dropped), api.UnknownComment)

	w.Kaiwu("engine", "stop")
	w.WriteFile(w.Path("main.go"), "zero\none\nTWO\nthree\n")
	text := w.Kaiwu("comment", "ls", s.ID, "--message")
	contains(t, text, "1. main.go:4\n```\nthree\n```\nsay \"why\"", "2. main.go:2 (removed", "3. 新.txt:1-2\n```\n甲\n乙\n```\n改个名字")
	lacks(t, text, "never mind")
	contains(t, s.Do("changes", "main.go", "--json"), `"text":"three","comments":["`+first+`"]`)

	branch, err := api.Branch.Call(t.Context(), w.Client(), s.Ref())
	w.Check(err)
	offers, err := api.CompleteFile.Call(t.Context(), w.Client(), api.FileQuery{Ref: s.Ref(), Text: "新"})
	w.Check(err)
	equal(t, "branch and offers", branch+" "+strings.Join(offers, ","), "main 新.txt")
}

func TestRemovingAWorktreeSessionAsksBeforeWorkIsLost(t *testing.T) {
	w := parallelWorld(t)
	fails(t, w.TryNew("--worktree"), api.NotRepository)
	commitProject(w)
	worktrees := func() int { return len(strings.Split(runGit(w, w.Project, "branch"), "\n")) - 1 }
	fails(t, w.TryNew("--worktree", "--host", "none"), api.UnknownHost)
	equal(t, "branches after a failed start", worktrees(), 0)

	s := w.Start("--worktree", "--name", "fix")
	dir := s.Show().Dir
	equal(t, "branch", runGit(w, dir, "branch", "--show-current"), s.Show().Worktree.Branch)
	w.WriteFile(filepath.Join(dir, "work.txt"), "unsaved\n")
	noFile(t, w, "work.txt")
	w.Kaiwu("engine", "stop")
	s.Try("rm").Exits(1, "work.txt", "--keep-worktree")
	equal(t, "still running", s.Show().State.Live(), true)

	runGit(w, dir, "add", "-A")
	runGit(w, dir, "commit", "-m", "work")
	s.Try("rm").Exits(1, "not merged")
	asked := w.Terminal("kaiwu", "rm", s.ID)
	asked.See("discard")
	asked.Press("y" + claudetest.Enter)
	equal(t, "status of a mere yes", asked.Exit(), 1)

	runGit(w, w.Project, "merge", s.Show().Worktree.Branch)
	guest := w.New(dir)
	fails(t, s.Try("rm"), api.WorktreeInUse)
	guest.Do("rm")
	s.Do("rm")
	hasFile(t, w, "work.txt")
	equal(t, "branches after the merged one went", worktrees(), 0)

	for _, answer := range []claudetest.Key{"discard", "keep"} {
		s := w.New("--worktree")
		file := filepath.Join(s.Show().Dir, "unsaved.txt")
		w.WriteFile(file, "x")
		asked := w.Terminal("kaiwu", "rm", s.ID)
		asked.See("unsaved.txt")
		asked.Press(answer + claudetest.Enter)
		equal(t, "status", asked.Exit(), 0)
		_, err := os.Stat(file)
		equal(t, "the file is there", err == nil, answer == "keep")
	}
	equal(t, "branches", worktrees(), 1)
	equal(t, "sessions", len(w.Sessions()), 0)
}

func TestWorktreeOfAnUntrustedRepositoryRunsNoneOfItsPrograms(t *testing.T) {
	w := parallelWorld(t)
	dir := w.Folder("downloaded")
	w.WriteFile(dir+"/.gitattributes", "* filter=own\n")
	runGit(w, dir, "init", "-q")
	runGit(w, dir, "add", ".")
	runGit(w, dir, "commit", "-qm", "first")
	runGit(w, dir, "config", "filter.own.smudge", "touch "+w.Path("ran")+"; cat")
	fails(t, w.TryNew(dir, "--worktree"), api.WorktreeUntrusted)
	noFile(t, w, "ran")
	w.User.Trust(dir)
	w.New(dir, "--worktree")
	hasFile(t, w, "ran")
}

func TestWorktreeAsksForTrustInItsRepository(t *testing.T) {
	w := parallelWorld(t)
	w.Project = w.Folder("downloaded")
	commitProject(w)
	s := w.New("--worktree")
	s.Answer(s.Request(api.TrustRequest), api.Trust)
	s.Ask("trusted now")
}
