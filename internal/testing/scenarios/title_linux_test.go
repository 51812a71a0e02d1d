package scenarios

import (
	"strings"
	"testing"

	"kaiwu/internal/testing/claudetest"
)

func TestWindowOfAnAttachedTerminalIsNamedAfterTheSession(t *testing.T) {
	onEveryHost(t, func(t *testing.T, w *claudetest.World) {
		const name = "api #1"
		w.Setenv("DISPLAY", ":"+w.Serve("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"))
		s := w.Start("--name", name)
		w.Background(w.Command(t.Context(), "xterm", "-class", "Attached", "-geometry", "100x30", "-e", w.Program, "attach", s.ID))
		title := ""
		t.Cleanup(func() { t.Logf("the title is %q", title) })
		named := func() bool {
			title = strings.TrimSpace(w.Run("", "xdotool", "search", "--class", "Attached", "getwindowname").Stdout)
			return strings.HasSuffix(title, name) // zellij puts a name of its own first
		}
		w.Eventually("the title", named)
		s.Ask("Claude sets titles of its own during a turn")
		equal(t, "the title has stayed", named(), true)
	})
}
