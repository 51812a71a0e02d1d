package scenarios

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

func joinShell(w *claudetest.World, s *claudetest.Session) *claudetest.Human {
	h := w.Terminal("kaiwu", "shell", s.ID)
	h.See("ready>")
	return h
}

func runIn(shell *claudetest.Human, line string) {
	shell.Type(line)
	shell.Press(claudetest.Enter)
}

func withShellPrompt(w *claudetest.World) {
	w.WriteFile(w.Home+"/.bashrc", "PS1='ready> '\n")
	w.WriteFile(w.Home+"/.bash_profile", ". ~/.bashrc\n")
}

func TestASessionsShellLivesAsLongAsTheSession(t *testing.T) {
	w := parallelWorld(t)
	withShellPrompt(w)
	w.Runtime = api.SDK
	w.Setenv("OWN", "我的")
	s := w.Start()
	h := joinShell(w, s)
	runIn(h, `kept=$OWN; echo "in $PWD, session [$KAIWU_SESSION]"`)
	h.See("in " + w.Project + ", session []")

	t.Log("Ctrl+Z is the shell's")
	runIn(h, `sh -c 'echo job $((6*7)); exec sleep 600'`)
	h.See("job 42")
	h.Press(claudetest.Ctrl('Z'))
	h.See("Stopped")
	detach(h)
	equal(t, "the status of leaving", h.Exit(), 0)

	t.Log("it outlasts the engine, a stop and deleted sockets")
	s.Do("stop")
	w.Check(w.Engine().Kill())
	w.Check(os.RemoveAll(w.KaiwuHome().SocketDir()))
	h = joinShell(w, s)
	h.See("job 42")
	runIn(h, "echo still $kept")
	h.See("still 我的")

	t.Log("it ends with the session, and its jobs with it")
	s.Do("rm")
	equal(t, "the status at its end", h.Exit(), 0)
	w.Eventually("the job to end", func() bool { return !strings.Contains(fmt.Sprint(w.Processes()), "sleep 600") })
}

func TestAShellThatHasExitedStartsAnewAndAMissingFolderIsNamed(t *testing.T) {
	w := parallelWorld(t)
	withShellPrompt(w)
	w.Runtime = api.SDK
	folder := w.Folder("gone")
	w.User.Trust(folder)
	s := w.Start(folder)
	for range 2 {
		h := joinShell(w, s)
		runIn(h, `echo "was [$mark]"; mark=set`)
		h.See("was []")
		runIn(h, "exit")
		h.Exit()
	}
	s.Do("stop")
	w.Check(os.RemoveAll(folder))
	h := w.Terminal("kaiwu", "shell", s.ID)
	h.See("The shell could not be started in " + folder)
	equal(t, "the status", h.Exit(), 1)

	t.Log("Claude cannot open it")
	w.Setenv(api.SessionVariable, s.ID)
	h = w.Terminal("kaiwu", "shell", s.ID)
	h.See("inside")
	equal(t, "the status inside a session", h.Exit(), 1)
	w.Unsetenv(api.SessionVariable)
}
