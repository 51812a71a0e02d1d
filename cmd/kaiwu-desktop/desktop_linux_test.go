package main

import (
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claudetest"
)

// accent fills the first button of a card, in the light theme.
const accent = 0x0c7a70

// TestMain makes this executable the app when it is started under the app's name, which saves linking Fyne twice.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "kaiwu-desktop" {
		main()
		return
	}
	claudetest.Main(m)
}

// install puts the app beside kaiwu, and makes the user's environment that of a desktop: a bare
// PATH and no locale. Claude is found only through a start-up file, which prints a banner.
func install(s *screen) *exec.Cmd {
	self, err := os.Executable()
	s.Check(err)
	program := filepath.Join(s.Bin, "kaiwu-desktop")
	s.Check(os.Link(self, program))
	s.WriteFile(filepath.Join(s.Home, ".profile"), "echo 'Welcome back!'\nexport PATH='"+s.Getenv("PATH")+"' TERMINAL=xterm\n")
	app := s.Command(s.t.Context(), program)
	app.Env, app.Stderr = append(app.Env, "PATH=/usr/bin:/bin", "LANG=", "FYNE_THEME=light"), os.Stderr
	return app
}

func TestOneClaudeIsSharedByTheWindowTheTrayAndATerminal(t *testing.T) {
	s := newScreen(t)
	app := install(s)
	ended := s.start(app)
	tray := s.trayOf(app.Process.Pid)
	s.awaitFront("--name", "^Kaiwu$")

	t.Log("a new session asks for trust, and gets it from the card")
	welcome := s.awaitPatch(accent, image.Point{})
	tray.choose("New session", "Choose folder")
	start := s.awaitPatch(accent, welcome)
	s.xdotool("key", "ctrl+a")
	s.typeLine(s.Folder("my_api"))
	tray.await("my__api: trust this folder?", "Review")
	session := s.Session(s.Sessions()[0].ID)
	trust := s.awaitPatch(accent, start)
	s.Eventually("the card to take a click", func() bool { // it ignores them at first
		s.click(trust)
		return len(session.Show().Requests) == 0
	})
	session.Idle()

	t.Log("the composer reaches Claude")
	s.typeLine("from the window")
	s.Expect("from the window")
	session.Idle()

	t.Log("the tray opens a terminal on the same Claude")
	tray.choose("my__api", "Open in terminal")
	s.awaitFront("--class", "xterm")
	s.typeLine("from xterm")
	s.Expect("from xterm")
	session.Idle()
	session.Ask("中文完好")
	session.UserRows("from the window", "from xterm", "中文完好")

	t.Log("a click in the tray answers only the request that was shown")
	session.Do("set", "--mode", "default")
	session.Begin(claudetest.Bash("touch first"))
	first := tray.await("my__api: Bash “touch first”", "Allow")
	tray.press(first)
	s.Eventually("the first command", func() bool { _, err := os.Stat(filepath.Join(s.Folder("my_api"), "first")); return err == nil })
	session.Idle()
	session.Begin(claudetest.Bash("touch second"))
	deny := tray.await("my__api: Bash “touch second”", "Deny")
	tray.press(first)
	tray.press(deny)
	session.Idle()
	if _, err := os.Stat(filepath.Join(s.Folder("my_api"), "second")); err == nil {
		t.Error("an old item allowed a new request")
	}

	t.Log("a second launch raises the window, whose message waits behind a draft in the terminal")
	s.xdotool("type", "half a thought")
	s.Eventually("the draft", func() bool { return strings.Contains(session.Do("screen"), "half a thought") })
	s.Run("", "kaiwu-desktop").OK()
	s.awaitFront("--name", "^Kaiwu$")
	s.typeLine("behind the draft")
	session.Await("the message to be held", func(now api.Session) bool { return len(now.Pending) == 1 && now.Pending[0].Reason == api.ForDraft })
	tray.await("my__api · idle, 1 waiting")
	s.ExpectNothing()

	t.Log("quitting can stop every session")
	tray.choose("Quit", "Stop all sessions")
	select {
	case <-ended:
	case <-time.After(claudetest.Patience):
		t.Fatal("the app did not quit")
	}
	if state := session.Show().State; state != api.Stopped || !app.ProcessState.Success() {
		t.Errorf("the session is %s, and the app ended with %s", state, app.ProcessState)
	}
}
