package scenarios

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/engine/homedir"
	"kaiwu/internal/testing/claudetest"
)

func TestSessionsKeepTheBackendTheyWereStartedWith(t *testing.T) {
	w := parallelWorld(t)
	other := claudetest.NewModel()
	defer other.Close()
	first := w.Start()
	w.Setenv("ANTHROPIC_BASE_URL", other.URL())
	second := w.Start()

	first.Ask("for the first server")
	second.Do("send", "for the second server", "--wait")

	t.Log("a resume that would reach another backend is refused")
	first.Do("stop")
	fails(t, first.Try("resume"), api.OtherBackend)
	w.Setenv("ANTHROPIC_BASE_URL", w.Model.URL())
	token := w.Getenv("ANTHROPIC_AUTH_TOKEN")
	w.Setenv("ANTHROPIC_AUTH_TOKEN", "made-up-token-of-another-account")
	fails(t, first.Try("resume"), api.OtherBackend)
	equal(t, "the state", first.Show().State, api.Stopped)

	w.Setenv("ANTHROPIC_AUTH_TOKEN", token)
	first.Do("resume")
	first.Ask("for the first server again")
	equal(t, "what the second server got", strings.Join(other.Texts(), "|"), "for the second server")

	t.Log("unless the user asks for it")
	second.Do("stop")
	second.Do("resume", "--any-backend")
	second.Ask("moved to the first server")
}

func TestSessionStartedFromInsideClaudeKeepsATranscript(t *testing.T) {
	w := parallelWorld(t)
	w.Setenv("CLAUDECODE", "1")
	w.Setenv("CLAUDE_CODE_CHILD_SESSION", "1")
	w.Setenv("CLAUDE_CODE_ENTRYPOINT", "cli")
	s := w.Start()
	s.Ask("remember this")
	s.Do("stop")
	s.Do("resume")
	s.Ask("and this")
	s.UserRows("remember this", "and this")
	contains(t, s.Do("screen"), "ECHO remember this")
}

func TestSessionsInOneFolderFollowTheirOwnConversations(t *testing.T) {
	w := parallelWorld(t)
	cleared, kept := w.Start(), w.Start()
	cleared.Ask("before clearing")
	kept.Ask("in the other")
	old := cleared.Show().ClaudeSession

	h := cleared.Attach()
	h.Submit("/clear")
	cleared.Await("a new conversation", func(now api.Session) bool { return now.ClaudeSession != old })
	cleared.Ask("after clearing")

	t.Log("the terminal goes on with no engine, and the next one catches up")
	w.Kaiwu("engine", "stop")
	h.Submit("with no engine")
	w.Expect("with no engine")
	h.See("ECHO with no engine")
	cleared.Idle()
	kept.Ask("after the restart")
	cleared.UserRows("after clearing", "with no engine")
	kept.UserRows("in the other", "after the restart")
}

func TestFoldersWithAwkwardNamesKeepTheirOwnHistory(t *testing.T) {
	w := parallelWorld(t)
	// Claude gives the two Chinese names the same folder for transcripts.
	dirs := []string{w.Folder("项目甲"), w.Folder("项目乙"), w.Folder(`it's "$(touch ran)" #{pane_id} #(touch ran);`)}
	w.User.Trust(dirs...)
	var sessions []*claudetest.Session
	for _, dir := range dirs {
		s := w.Start(dir)
		s.Ask("I am in " + filepath.Base(dir))
		sessions = append(sessions, s)
	}
	sessions[2].Attach().See("ECHO I am in")
	sessions[0].Do("stop")
	sessions[0].Do("resume")
	sessions[0].Idle()

	for i, s := range sessions {
		s.UserRows("I am in " + filepath.Base(dirs[i]))
		dir, err := s.Claude().Cwd()
		w.Check(err)
		equal(t, "Claude's folder", dir, dirs[i])
	}
	for _, path := range filesUnder(w, w.Root) {
		if filepath.Base(path) == "ran" {
			t.Errorf("a shell ran the folder's name and made %s", path)
		}
	}
}

// filesUnder lists everything but folders, sockets included.
func filesUnder(w *claudetest.World, dir string) []string {
	var paths []string
	w.Check(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if os.IsNotExist(err) { // Claude's temporary files come and go
			return nil
		}
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

func TestUsersHooksAndStatusLineKeepWorking(t *testing.T) {
	w := parallelWorld(t)
	hook := func(event, command string) string {
		return fmt.Sprintf(`"hooks":{%q:[{"hooks":[{"type":"command","command":%q}]}]}`, event, command)
	}
	userSettings := `{"statusLine":{"type":"command","command":"echo '❯ my own status line'"},` + hook("Stop", "touch stopped") + `}`
	projectSettings := `{` + hook("UserPromptSubmit", "if grep -q forbidden; then echo not that word >&2; exit 2; fi") + `}`
	projectFile := w.Path(".claude/settings.json")
	w.User.ClaudeSettings(userSettings)
	w.WriteFile(projectFile, projectSettings)
	s := w.Start()

	s.Attach().See("my own status line")
	s.Ask("hello")
	hasFile(t, w, "stopped")

	t.Log("a prompt that the user's hook blocks fails visibly, and is in nobody's way")
	blocked := s.Send("a forbidden word")
	hasProblem(t, s.Pending(blocked, api.Undelivered).Problem, api.PromptBlocked)
	s.Queue("rm", blocked)
	s.Ask("an allowed word")

	s.Do("stop")
	w.User.ExpectSettingsUntouched()
	equal(t, "the project's settings", w.ReadFile(projectFile), projectSettings)
	if files := filesUnder(w, w.Project); !slices.Equal(files, []string{projectFile, w.Path("stopped")}) {
		t.Errorf("the project folder holds %q", files)
	}
}

func TestEnvironmentReachesClaudeButNoFileOrArgumentList(t *testing.T) {
	w := parallelWorld(t)
	const secret = "made-up-secret-5f0c1d"
	w.Setenv("ANTHROPIC_AUTH_TOKEN", secret+"-token")
	w.Setenv("DEPLOY_PASSWORD", secret)
	w.User.ClaudeSettings(allowBash)
	s := w.Start()
	s.Attach()
	s.Ask(claudetest.Bash(`printenv DEPLOY_PASSWORD | cut -c 16-`))
	contains(t, toolResult(w), "5f0c1d")

	nowhere := func() {
		for _, process := range w.Processes() {
			lacks(t, process.CommandLine, secret)
		}
		for _, path := range slices.Concat(filesUnder(w, w.KaiwuHome().Data), filesUnder(w, w.KaiwuHome().SocketDir())) {
			// Sockets cannot be read.
			if content, _ := os.ReadFile(path); strings.Contains(string(content), secret) {
				t.Errorf("the secret is in %s", path)
			}
		}
	}
	nowhere()
	s.Do("stop")
	w.Kaiwu("engine", "stop")
	nowhere()
}

func TestVeryLongHomesWorkAndNeverMeet(t *testing.T) {
	w := parallelWorld(t)
	long := filepath.Join(w.Root, strings.Repeat("很长的 folder ", 10), strings.Repeat("x", 120))
	w.Setenv(homedir.Variable, filepath.Join(long, "one"))
	s := w.Start()
	s.Ask("hello")
	s.Attach().See("ECHO hello")

	w.Setenv(homedir.Variable, filepath.Join(long, "two"))
	equal(t, "the number of sessions in the other home", len(w.Sessions()), 0)
	w.Check(w.StopKaiwu())
	w.Check(os.RemoveAll(w.KaiwuHome().SocketDir()))

	w.Setenv(homedir.Variable, filepath.Join(long, "one"))
	s.Ask("still here")
}
