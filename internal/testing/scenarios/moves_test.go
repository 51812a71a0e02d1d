package scenarios

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

const (
	enterWorktree = `@tool EnterWorktree {"name":"side"}`
	exitWorktree  = `@tool ExitWorktree {"action":"keep"}`
)

// movable makes the project a repository that Claude may move about in, and returns where its worktree will be.
func movable(w *claudetest.World) (worktree string) {
	w.WriteFile(w.Path("sub/notes.txt"), "notes\n")
	commitProject(w)
	w.User.ClaudeSettings(`{"permissions":{"allow":["Bash","EnterWorktree","ExitWorktree"]}}`)
	return w.Path(".claude/worktrees/side")
}

func worksIn(s *claudetest.Session, dir string) {
	s.Await("the folder to be "+dir, func(now api.Session) bool { return now.Dir == dir })
}

// reallyWorksIn asks Claude's shell as well as Kaiwu.
func reallyWorksIn(t *testing.T, w *claudetest.World, s *claudetest.Session, dir string) {
	t.Helper()
	s.Ask(claudetest.Bash("pwd"))
	equal(t, "the shell's folder", toolResult(w), dir)
	equal(t, "the session's folder", s.Show().Dir, dir)
}

func TestSessionFollowsClaudeIntoAWorktreeAndBack(t *testing.T) {
	contract(t, func(t *testing.T, w *claudetest.World) {
		worktree := movable(w)
		s := w.Start()
		s.Ask(claudetest.Bash("cd sub"))
		equal(t, "the folder after a cd", s.Show().Dir, w.Project)
		s.Ask(claudetest.Bash("cd " + w.Project))
		conversation := s.Show().ClaudeSession
		s.Send(claudetest.Subagent("@say 帮手的话"))
		w.Take(2)
		helper := s.Agent("general-purpose", api.AgentDone).ID
		s.Idle()
		followed := func() {
			t.Helper()
			equal(t, "the conversation", s.Show().ClaudeSession, conversation)
			contains(t, s.Do("log"), "cd sub")
			w.Eventually("the helper's transcript to be followed", func() bool {
				transcripts := s.Agent(helper, api.AgentDone).Transcripts
				_, err := os.Stat(transcripts[len(transcripts)-1])
				return err == nil
			})
			contains(t, s.Do("log", "--of", helper), "帮手的话")
		}

		s.Ask(enterWorktree)
		worksIn(s, worktree)
		s.Ask(claudetest.Bash("echo 新的 > made.txt"))
		followed()
		contains(t, s.Do("changes"), "made.txt")
		comment := w.Kaiwu("comment", "add", s.ID, "made.txt", "1", "why?")
		contains(t, w.Kaiwu("comment", "ls", s.ID, "--message"), "新的")
		w.Kaiwu("comment", "rm", s.ID, comment)

		s.Do("restart")
		s.Idle()
		reallyWorksIn(t, w, s, worktree)
		followed()

		s.Ask(exitWorktree)
		worksIn(s, w.Project)
		reallyWorksIn(t, w, s, w.Project)
		followed()
		if slices.ContainsFunc(s.AwaitLog("the log", func([]api.Entry) bool { return true }), func(entry api.Entry) bool {
			return entry.Notice.Code == api.NoticeTranscriptVanished
		}) {
			t.Error("a move was taken for a deletion")
		}
	})
}

func TestSessionThatClaudeBeginsInAWorktreeIsThereUntilThatIsRemoved(t *testing.T) {
	w := parallelWorld(t)
	worktree := movable(w)
	w.Terminal("kaiwu", "claude", "-w", "side", "--permission-mode", "default").SeeClaude()
	s := w.Session(w.Sessions()[0].ID)
	worksIn(s, worktree)
	s.Ask(claudetest.Bash("echo 新的 > made.txt"))
	run := startRun(w, s, api.ReviewRun, `@tool StructuredOutput {"summary":"fine","findings":[]}`)
	contains(t, w.LastPrompt().System, "made.txt")
	s.Agent(run, api.AgentDone)

	s.Do("restart")
	reallyWorksIn(t, w, s, worktree)

	s.Do("stop")
	runGit(w, w.Project, "worktree", "remove", "--force", "--force", worktree)
	s.Do("resume")
	s.Notice(api.NoticeFolderGone)
	reallyWorksIn(t, w, s, w.Project)
	contains(t, s.Do("log"), "made.txt")
}

func TestMovesThatNobodyWatchedAreFollowed(t *testing.T) {
	w := parallelWorld(t)
	worktree := movable(w)
	s := w.Start()
	s.Ask("the first words")
	conversation, h := s.Show().ClaudeSession, s.Attach()

	t.Log("while no engine runs")
	w.Kaiwu("engine", "stop")
	h.Press(claudetest.Paste("/cd sub"))
	h.See("/cd sub")
	h.Press(claudetest.Enter)
	h.See("Moved to")
	worksIn(s, w.Path("sub"))
	s.Do("restart")
	reallyWorksIn(t, w, s, w.Path("sub"))

	t.Log("while the session is stopped")
	s.Do("stop")
	w.Run("", "claude", "-p", "--resume", conversation, enterWorktree).OK()
	w.Expect(enterWorktree)
	contains(t, s.Do("log"), "the first words", "EnterWorktree")
	equal(t, "the stopped session's folder", s.Show().Dir, worktree)
	s.Do("resume")
	reallyWorksIn(t, w, s, worktree)
	equal(t, "the conversation", s.Show().ClaudeSession, conversation)

	t.Log("before the conversation gets another session")
	s.Do("rm")
	reallyWorksIn(t, w, w.Start("--resume", conversation), worktree)
}

func TestRemovingASessionLeavesAWorktreeOfClaudesAlone(t *testing.T) {
	w := parallelWorld(t)
	movable(w)
	s := w.Start("--worktree")
	kaiwus := s.Show().Dir
	s.Ask(enterWorktree)
	claudes := s.Await("Claude to move", func(now api.Session) bool { return now.Dir != kaiwus }).Dir
	w.WriteFile(filepath.Join(claudes, "work.txt"), "unsaved\n")
	s.Do("rm")
	equal(t, "the work", w.ReadFile(filepath.Join(claudes, "work.txt")), "unsaved\n")
	lacks(t, runGit(w, w.Project, "worktree", "list"), kaiwus)
}
