package main

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"kaiwu/engine/api"
)

func (s *screen) awaitSaved(part string) {
	s.t.Helper()
	s.Eventually(part+" in the draft", func() bool {
		return strings.Contains(s.Run("", "cat", filepath.Join(s.KaiwuHome().Data, "desktop-state.json")).Stdout, part)
	})
}

func TestALogoutKeepsTheDraftAndTheSettingThatAreBeingWritten(t *testing.T) {
	s := newScreen(t)
	s.Runtime = api.SDK
	session := s.Start()
	s.Kaiwu("config", "set", "terminal_command", "xterm")
	s.Kaiwu("config", "set", "terminal_app", "custom")
	app := install(s)
	ended := s.Background(app)
	s.awaitFront("--name", "^Kaiwu$")
	s.xdotool("type", "unsent")
	s.xdotool("key", "ctrl+comma")
	s.awaitFront("--name", "^Kaiwu Settings$")
	s.xdotool("key", "shift+Tab", "shift+Tab", "shift+Tab", "End", "space", "minus", "e", "ctrl+a", "ctrl+c")
	s.Eventually("the field to have the keys", func() bool { return s.Run("", "xclip", "-out", "-selection", "clipboard").Stdout == "xterm -e" })

	s.Check(app.Process.Signal(syscall.SIGTERM))
	s.awaitEnd(ended)
	s.awaitSaved("unsent")
	if settings := s.ReadFile(s.KaiwuHome().SettingsFile()); !strings.Contains(settings, "xterm -e") || !app.ProcessState.Success() {
		t.Errorf("the app ended with %s, and the settings are\n%s", app.ProcessState, settings)
	}
	session.Ask("the session goes on")
}
