package scenarios

import (
	"path/filepath"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

func TestWorktreeSharesItsRepositorysTrust(t *testing.T) {
	contract(t, func(t *testing.T, w *claudetest.World) {
		commitProject(w)
		s := w.New("--worktree")
		ready := s.Await("the start", func(now api.Session) bool { return now.State != api.Starting })
		equal(t, "the state", ready.State, api.Idle)
		s.Agent(startRun(w, s, api.PlanRun, "@say the plan"), api.AgentDone)
	})
}

func TestFolderThatOnlyClaimsToBeAWorktreeIsNotTrusted(t *testing.T) {
	w := sdkWorld(t)
	commitProject(w)
	own, claiming := filepath.Join(w.Folder("trees"), "own"), w.Folder("downloaded")
	runGit(w, w.Project, "worktree", "add", "-q", own)
	w.WriteFile(claiming+"/.git", w.ReadFile(own+"/.git"))
	w.New(claiming).Request(api.TrustRequest)
}

func TestWorktreeOfABareClone(t *testing.T) {
	onRuntimes(t, func(t *testing.T, w *claudetest.World) {
		commitProject(w)
		dir := w.Folder("clone")
		runGit(w, dir, "clone", "-q", "--bare", w.Project, ".bare")
		w.WriteFile(dir+"/.git", "gitdir: ./.bare\n")
		first := w.New(dir, "--worktree")
		first.Answer(first.Request(api.TrustRequest), api.Trust)
		first.Ask("hello")
		equal(t, "the files", runGit(w, first.Show().Dir, "ls-files"), runGit(w, w.Project, "ls-files"))

		t.Log("the answer holds for the next worktree, also one asked for in the bare folder itself")
		w.Start(dir+"/.bare", "--worktree")
		first.Do("rm")
	}, api.Terminal, api.SDK)
}
