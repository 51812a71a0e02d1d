package scenarios

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/homedir"
	"kaiwu/hosts/relay"
	"kaiwu/internal/process"
	"kaiwu/internal/socket"
	"kaiwu/internal/testing/claudetest"
)

func onEveryHost(t *testing.T, scenario func(*testing.T, *claudetest.World)) {
	t.Parallel()
	for _, host := range []string{"tmux", "zellij", "console"} {
		t.Run(host, func(t *testing.T) {
			w := parallelWorld(t)
			w.Host = host
			scenario(t, w)
		})
	}
}

// relaySocket returns that of the world's only terminal session.
func relaySocket(t *testing.T, w *claudetest.World) string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(w.KaiwuHome().SocketDir(), "*.relay"))
	w.Check(err)
	equal(t, "the number of relays", len(paths), 1)
	return paths[0]
}

// strayInto connects to a socket, says something that is no request, and hangs up once it has been greeted.
func strayInto(t *testing.T, w *claudetest.World, path, words string) {
	conn, err := socket.Dial(t.Context(), path)
	w.Check(err)
	defer conn.Close()
	_, err = conn.Read(make([]byte, 1))
	w.Check(err)
	_, _ = io.WriteString(conn, words) // an old relay hangs up as soon as the engine is back
}

// stillShared checks that the draft "mine" holds a message back, and that both then reach the same Claude.
func stillShared(t *testing.T, w *claudetest.World, s *claudetest.Session, h *claudetest.Human, claude int) {
	t.Helper()
	s.Held(s.Send("the app's"), api.ForDraft)
	h.SeeBox("mine")
	h.Press(claudetest.Enter)
	w.Expect("mine", "the app's")
	equal(t, "Claude's process", s.Idle().PID, claude)
}

func TestStrayConnectionsAndDeletedSocketsCostNothing(t *testing.T) {
	onEveryHost(t, func(t *testing.T, w *claudetest.World) {
		if w.Host == "console" { // a path so long that the sockets are elsewhere
			w.Setenv(homedir.Variable, filepath.Join(w.Home, strings.Repeat("很长", 10)))
		}
		s := w.Start()
		h, claude, engine := s.Attach(), s.Show().PID, w.Engine().Pid
		h.Draft("mine")
		for _, words := range []string{"", "GET / HTTP/1.0\r\n\r\n", "{}\n"} {
			strayInto(t, w, relaySocket(t, w), words)
		}
		stillShared(t, w, s, h, claude)

		t.Log("the sockets come back unasked, and a hook finds the engine")
		deleteSockets(w)
		w.Eventually("the engine's socket", func() bool { _, err := os.Stat(w.KaiwuHome().EngineSocket()); return err == nil })
		s.Answer(askToTouch(s, "allowed"), api.Allow)
		hasFile(t, w, "allowed")
		s.Idle()
		equal(t, "the engine's process", w.Engine().Pid, engine)

		t.Log("the engine stops straight after a deletion, and the next one starts after another")
		h.Draft("mine")
		deleteSockets(w)
		w.Kaiwu("engine", "stop")
		equal(t, "the engine runs", process.Alive(int(engine)), false)
		deleteSockets(w)
		stillShared(t, w, s, s.Attach(), claude)

		t.Log("with the spares gone as well, all but zellij listen anew")
		h.Draft("mine")
		engine = w.Engine().Pid
		deleteSocketsAndSpares(w)
		w.Kaiwu("engine", "stop")
		equal(t, "the engine runs", process.Alive(int(engine)), false)
		if w.Host != "zellij" {
			h = s.Attach()
		}
		stillShared(t, w, s, h, claude)
	})
}

func deleteSocketsAndSpares(w *claudetest.World) {
	sockets := w.KaiwuHome().SocketDir()
	w.Check(os.RemoveAll(filepath.Join(filepath.Dir(sockets), "spare-"+filepath.Base(sockets))))
	deleteSockets(w)
}

// deleteSockets empties their folder. The folder itself may stay, if a socket is put back into it that quickly.
func deleteSockets(w *claudetest.World) {
	if err := os.RemoveAll(w.KaiwuHome().SocketDir()); !errors.Is(err, syscall.ENOTEMPTY) {
		w.Check(err)
	}
}

func TestLinkThatDropsInMidWriteLosesAndDoublesNothing(t *testing.T) {
	w, s, h := attached(t)
	claude, path := s.Show().PID, relaySocket(t, w)
	for round := range 16 {
		text := fmt.Sprint("message ", round)
		_, err := w.Client().SendText(t.Context(), api.Message{Ref: s.Ref(), Text: text})
		w.Check(err)
		time.Sleep(time.Duration(round) * 8 * time.Millisecond) // from the probe to the submit keys
		rival, err := relay.Dial(t.Context(), path)
		w.Check(err)
		_, _ = rival.Next(t.Context()) // the engine may be back before the first frame
		rival.Close()
		w.Expect(text)
		s.Idle()
	}
	h.Draft("mine")
	stillShared(t, w, s, h, claude)
}

func TestClaudeOutOfReachLivesUntilItIsStopped(t *testing.T) {
	w, s, h := attached(t)
	s.Ask("before")
	claude, path := s.Show().PID, relaySocket(t, w)
	h.Draft("mine")
	loseTheLink := func() {
		w.Kaiwu("engine", "stop")
		w.Check(os.Rename(path, w.Path("socket")))
		w.WriteFile(path, "in the socket's place")
		hasProblem(t, s.Await("a problem", func(now api.Session) bool { return now.Problem != nil }).Problem, api.LinkLost)
	}
	loseTheLink()
	equal(t, "Claude's process", s.State(api.Idle).PID, claude)
	s.Held(s.Send("waits"), api.ForLink)
	contains(t, s.Do("log"), "ECHO before")
	w.Check(os.Rename(w.Path("socket"), path))
	s.Await("the link", func(now api.Session) bool { return now.Problem == nil })
	h.Press(claudetest.Enter)
	w.Expect("mine", "waits")
	equal(t, "Claude's process", s.Idle().PID, claude)

	t.Log("the user can stop it")
	loseTheLink()
	s.Do("stop")
	equal(t, "the state", s.Show().State, api.Stopped)
	equal(t, "Claude runs", process.Alive(claude), false)
}

// inACopy takes the steps with another engine, on a copy of the data folder.
func inACopy(w *claudetest.World, steps func()) {
	original, copied := w.KaiwuHome().Data, filepath.Join(w.Root, "copy")
	w.Run("", "cp", "-Rp", original, copied) // some systems complain of the sockets
	w.Setenv(homedir.Variable, copied)
	defer w.Setenv(homedir.Variable, original)
	steps()
	w.Kaiwu("engine", "stop")
}

func TestACopyOfTheDataFolderLeavesAHeadlessTurnAlone(t *testing.T) {
	for _, runtime := range []api.Runtime{api.SDK, api.Legacy} {
		t.Run(string(runtime), func(t *testing.T) {
			w := parallelWorld(t)
			w.Runtime = runtime
			s := w.Start()
			s.Work("copy", "@say finished")
			inACopy(w, func() {
				s.Ended()
				fails(t, s.Try("resume"), api.ConversationOpen)
				s.Do("rm")
			})
			w.Model.Open("copy")
			s.Entry(api.AssistantEntry, "finished")
			s.Ask("after")
		})
	}
}

func TestACopyOfTheDataFolderLeavesTheOriginalAlone(t *testing.T) {
	onEveryHost(t, func(t *testing.T, w *claudetest.World) {
		commitProject(w)
		s := w.Start("--worktree")
		s.Ask("before")
		h, before := s.Attach(), s.Show()
		h.Draft("mine")

		inACopy(w, func() {
			hasProblem(t, s.Ended().Problem, api.RunsElsewhere)
			fails(t, s.Try("resume"), api.ConversationOpen)
			s.Do("stop")
			s.Do("rm")
		})
		equal(t, "the worktree's branch", runGit(w, before.Dir, "branch", "--show-current"), before.Worktree.Branch)
		stillShared(t, w, s, s.Attach(), before.PID)
	})
}

func TestADataFolderUnderAnotherNameIsNoCopy(t *testing.T) {
	w, s, h := attached(t)
	claude := s.Show().PID
	h.Draft("mine")
	w.Kaiwu("engine", "stop")
	alias := filepath.Join(w.Root, "alias")
	w.Check(os.Symlink(w.KaiwuHome().Data, alias))
	w.Setenv(homedir.Variable, alias)
	stillShared(t, w, s, h, claude)
}
