package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kaiwu/internal/testing/claudetest"
)

func TestADisplayThatCannotBeOpenedIsExplained(t *testing.T) {
	s := newBus(t, claudetest.NewWorld(t))
	for _, display := range []string{"DISPLAY=no-display", "WAYLAND_DISPLAY=" + filepath.Join(s.Root, "wayland")} {
		app := install(s)
		app.Env, app.Stderr = append(app.Env, display), nil
		said, _ := app.CombinedOutput()
		if app.ProcessState.ExitCode() != 1 || !strings.Contains(string(said), "Xwayland") {
			t.Errorf("with %s the app ended with %s and said\n%s", display, app.ProcessState, said)
		}
		s.Check(os.Remove(app.Path))
	}
}
