//go:build install && linux

// Package installer tests `make install`. `make test-install` runs it.
package installer

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kaiwu/internal/testing/claudetest"
)

func runMake(t *testing.T, target, prefix string, env ...string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "make", "-C", "..", target, "PREFIX="+prefix)
	command.Env = append(os.Environ(), env...)
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("make %s: %v\n%s", target, err, output)
	}
}

func TestInstallUpgradeUnderASessionAndUninstall(t *testing.T) {
	w := claudetest.NewPlainWorld(t)
	prefix := filepath.Join(w.Root, "王 小明's prefix")
	data := filepath.Join(prefix, "share", "kaiwu", "kaiwu.db")
	w.WriteFile(data, "the user's")
	runMake(t, "install", prefix)
	w.Program, w.Host = filepath.Join(w.Bin, "kaiwu"), "zellij"
	w.Check(os.Symlink(filepath.Join(prefix, "bin", "kaiwu"), w.Program))

	session := w.Start()
	session.Ask("before")
	bundled := filepath.Join(prefix, "lib", "kaiwu", "bundled", "bin", "zellij")
	if !slices.ContainsFunc(w.Processes(), func(p claudetest.Process) bool { program, _ := p.Exe(); return program == bundled }) {
		t.Errorf("the bundled zellij is not among %v", w.Processes())
	}

	t.Log("a desktop finds the app without the prefix on its PATH")
	if said := w.Run("", "gio", "launch", filepath.Join(prefix, "share", "applications", "kaiwu.desktop")); !strings.Contains(said.Stderr, "kaiwu-desktop: ") {
		t.Errorf("the app did not ask for a display: %v", said)
	}

	t.Log("another build replaces the engine, and the session keeps its Claude")
	engine, claude := w.Engine().Pid, session.Claude().Pid
	runMake(t, "install", prefix, "GOFLAGS=-gcflags=kaiwu/cmd/kaiwu=-l")
	session.Ask("after")
	session.Attach().See("ECHO after")
	if w.Engine().Pid == engine || session.Claude().Pid != claude {
		t.Errorf("the engine was %d and Claude %d, and now these run: %v", engine, claude, w.Processes())
	}

	w.Check(w.StopKaiwu())
	// The world still needs a kaiwu when it ends.
	w.Check(os.Remove(w.Program))
	w.Check(os.Link(filepath.Join(prefix, "lib", "kaiwu", "kaiwu"), w.Program))
	runMake(t, "uninstall", prefix)
	var left []string
	w.Check(filepath.WalkDir(prefix, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			left = append(left, path)
		}
		return err
	}))
	if !slices.Equal(left, []string{data}) {
		t.Errorf("uninstalling left %q", left)
	}
}
