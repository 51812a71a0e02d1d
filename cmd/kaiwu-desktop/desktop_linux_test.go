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
	"kaiwu/engine/homedir"
	"kaiwu/internal/testing/claudetest"
)

// In the light theme these fill the first button of a card, a button that loses something, and a card that waits.
const accent, destructive, waiting = 0x0c7a70, 0xfdf0ef, 0xfffaf0

const darkSidebar = 0x121416

// TestMain makes this executable the app when it is started under the app's name, which saves linking Fyne twice.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "kaiwu-desktop" {
		main()
		return
	}
	if filepath.Base(os.Args[0]) == emptyApp {
		runEmptyApp()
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
	s.Setenv("CLAUDE_CODE_MAX_RETRIES", "0")
	daemon := s.startDunst()
	app := install(s)
	ended := s.Background(app)
	tray := s.trayOf(app.Process.Pid)
	s.awaitFront("--name", "^Kaiwu$")

	t.Log("the first run starts a session in a terminal, which asks for trust and gets it from the card")
	start := s.awaitPatch(accent, image.Point{})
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
	tray.await("my__api · idle")
	if before := daemon.sent(); before != 0 {
		t.Errorf("%d notifications were sent about the session in front of the user", before)
	}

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
	daemon.await("my_api needs you")
	tray.press(first)
	s.Eventually("the first command", func() bool { _, err := os.Stat(filepath.Join(s.Folder("my_api"), "first")); return err == nil })
	session.Idle()
	daemon.await("my_api has finished")
	session.Begin(claudetest.Bash("touch second"))
	deny := tray.await("my__api: Bash “touch second”", "Deny")
	tray.press(first)
	tray.press(deny)
	session.Idle()
	if _, err := os.Stat(filepath.Join(s.Folder("my_api"), "second")); err == nil {
		t.Error("an old item allowed a new request")
	}

	t.Log("a usage limit needs the user, and is not announced as a finished turn")
	session.Send("@fail 429")
	s.Expect("@fail 429")
	tray.await("my__api: a usage limit stopped Claude")
	daemon.await("my_api has reached a usage limit")
	session.Ask("after the limit")
	tray.await("Nothing needs you")

	t.Log("a second launch raises the window, whose message waits behind a draft in the terminal")
	s.xdotool("type", "half a thought")
	s.Eventually("the draft", func() bool { return strings.Contains(session.Do("screen"), "half a thought") })
	s.Run("", "kaiwu-desktop").OK()
	s.awaitFront("--name", "^Kaiwu$")
	s.typeLine("behind the draft")
	session.Await("the message to be held", func(now api.Session) bool { return len(now.Pending) == 1 && now.Pending[0].Reason == api.ForDraft })
	tray.await("my__api · idle, 1 waiting")
	daemon.await()
	s.ExpectNothing()

	t.Log("Clear composer lets the message through")
	s.awaitButtons(waiting, 3)
	s.xdotool("key", "shift+Tab", "space")
	s.click(s.awaitPatch(destructive, image.Point{}))
	s.Expect("behind the draft")
	if saved := session.Idle().SavedDraft; saved != "half a thought" {
		t.Errorf("the draft that was kept is %q", saved)
	}

	t.Log("the settings open from the tray, and follow the command line")
	tray.choose("Settings")
	s.awaitFront("--name", "^Kaiwu Settings$")
	s.Kaiwu("config", "set", "theme", "dark")
	s.awaitPatch(darkSidebar, image.Point{})
	s.Kaiwu("config", "set", "language", "zh-CN")
	tray.await("设置")
	s.Kaiwu("config", "set", "language", "en")

	t.Log("quitting can stop every session")
	tray.choose("Quit", "Stop all sessions")
	s.awaitEnd(ended)
	if state := session.Show().State; state != api.Stopped || !app.ProcessState.Success() {
		t.Errorf("the session is %s, and the app ended with %s", state, app.ProcessState)
	}
}

func (s *screen) awaitEnd(ended <-chan struct{}) {
	s.t.Helper()
	select {
	case <-ended:
	case <-time.After(claudetest.Patience):
		s.t.Fatal("the app did not quit")
	}
}

func TestStartAtLoginFollowsTheSettingAndWithoutATrayClosingQuits(t *testing.T) {
	s := newScreen(t)
	entries := func() []string {
		found, _ := filepath.Glob(filepath.Join(s.Home, ".config", "autostart", "*.desktop"))
		return found
	}
	s.Runtime = api.SDK
	s.Start() // so this is no first run
	ended := s.Background(install(s))
	s.awaitFront("--name", "^Kaiwu$")
	s.WriteFile(s.KaiwuHome().SettingsFile(), "start_at_login = true\n")
	s.Eventually("the entry", func() bool { return len(entries()) == 1 && strings.Contains(s.ReadFile(entries()[0]), "Exec=") })
	s.xdotool("key", "alt+F4")
	s.awaitEnd(ended)

	t.Log("turned off while the app is not running, the entry's command only removes the entry")
	s.Kaiwu("config", "set", "start_at_login", "false")
	_, command, _ := strings.Cut(s.ReadFile(entries()[0]), "Exec=")
	s.Unsetenv(homedir.Variable)
	result := s.Run("", "sh", "-c", command)
	s.Setenv(homedir.Variable, filepath.Join(s.Root, "kaiwu"))
	if result.OK(); entries() != nil {
		t.Error("the entry is still there")
	}
}
