//go:build package && linux

// Package linux tests the installed .deb. test-in-debian.sh runs it.
package linux

import (
	"os"
	"os/exec"
	"slices"
	"testing"

	"kaiwu"
	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

func TestSharedTerminalOnTheBundledZellij(t *testing.T) {
	if _, err := exec.LookPath("tmux"); err == nil || os.Geteuid() == 0 {
		t.Fatal("this is for an ordinary user on a system without tmux")
	}
	w := claudetest.NewPlainWorld(t)
	w.Program, w.Host = "/usr/bin/kaiwu", "auto"
	if version := w.Kaiwu("version"); version != "kaiwu "+kaiwu.Version() {
		t.Fatalf("the installed version is %q", version)
	}
	s := w.Start()
	if !slices.ContainsFunc(w.Processes(), func(p claudetest.Process) bool {
		program, _ := p.Exe()
		return program == "/usr/lib/kaiwu/bundled/bin/zellij"
	}) {
		t.Fatalf("the host is %s, and the bundled zellij is not among %v", s.Show().Host, w.Processes())
	}
	h := s.Attach()
	s.Ask("来自 Kaiwu")
	h.See("ECHO 来自 Kaiwu")

	h.Draft("from the terminal")
	s.Held(s.Send("after the draft"), api.ForDraft)
	h.Press(claudetest.Enter)
	w.Expect("from the terminal", "after the draft")
	s.Idle()

	s.Begin(claudetest.Bash("touch allowed"))
	s.Answer(s.Request(api.PermissionRequest), api.Allow)
	w.Eventually("the file", func() bool { return w.Exists("allowed") })
	s.Idle()
}

// It can say so only if all its libraries were installed.
func TestDesktopAppAsksForADisplay(t *testing.T) {
	claudetest.NewPlainWorld(t).Run("", "kaiwu-desktop").Exits(1, "display")
}

func TestDesktopAndShellsFindTheirFiles(t *testing.T) {
	for _, file := range []string{
		"applications/kaiwu.desktop", "icons/hicolor/256x256/apps/kaiwu.png",
		"bash-completion/completions/kaiwu", "zsh/vendor-completions/_kaiwu", "fish/vendor_completions.d/kaiwu.fish",
		"doc/kaiwu/licenses/zellij/LICENSE.md", "doc/kaiwu/licenses/openssl/LICENSE.txt", "doc/kaiwu/licenses/fyne.io/fyne/v2/LICENSE",
	} {
		if content, err := os.ReadFile("/usr/share/" + file); len(content) == 0 {
			t.Errorf("%s is empty: %v", file, err)
		}
	}
}
