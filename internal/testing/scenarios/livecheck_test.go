package scenarios

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

// everyFile lists all that is in the world, with the size and time of each file.
func everyFile(w *claudetest.World) string {
	var list strings.Builder
	w.Check(filepath.WalkDir(w.Root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		fmt.Fprintln(&list, path)
		if info, err := entry.Info(); err == nil && !entry.IsDir() {
			fmt.Fprintln(&list, info.Size(), info.ModTime())
		}
		return nil
	}))
	return list.String()
}

// The world's own model stands for the user's account: a scenario fails at its end if that got a message.
func TestCompatTheLiveCheckHoldsOnEveryHostAndLeavesTheUserAlone(t *testing.T) {
	w := claudetest.NewWorld(t)
	w.Setenv(api.SessionVariable, "as when Claude runs the check")
	before := everyFile(w)
	report := w.Kaiwu("doctor", "--live")
	w.Unsetenv(api.SessionVariable)

	hosts := "tmux, zellij, console"
	if runtime.GOOS == "windows" {
		hosts = "console"
	}
	contains(t, report, "with Claude Code 2.", "in the terminal ("+hosts+")", "came twice ("+hosts+", sdk)", "Kaiwu works here.")
	equal(t, "steps that held", strings.Count(report, "\nok  "), len(api.Steps))
	equal(t, "the user's files", everyFile(w), before)
	equal(t, "processes left", fmt.Sprint(w.Processes()), "[]")
}

// liveCheckBehind has the check start Claude through a launcher with this body, and only on the sdk runtime, which is quick.
func liveCheckBehind(w *claudetest.World, body string) (launcher string) {
	launcher = filepath.Join(w.Folder("launcher"), "claude")
	w.WriteFile(launcher, "#!/bin/sh\nclaude='"+filepath.Join(w.Bin, "claude")+"'\n"+body+"\n")
	w.WriteFile(w.KaiwuHome().SettingsFile(), "[claude]\npath = '"+launcher+"'\n")
	declareFeatures(w, `{}`)
	return launcher
}

func TestTheLiveCheckCostsNothingBehindALauncherWithAnAccountOfItsOwn(t *testing.T) {
	t.Parallel()
	t.Run("in variables", func(t *testing.T) {
		w := parallelWorld(t)
		launcher := liveCheckBehind(w, `ANTHROPIC_BASE_URL=`+w.Model.URL()+` ANTHROPIC_AUTH_TOKEN=theirs exec "$claude" "$@"`)
		contains(t, w.Kaiwu("doctor", "--live"), "at "+launcher, "came twice (sdk)", "Left out: The unified terminal is off")
	})
	t.Run("in a folder", func(t *testing.T) {
		w := parallelWorld(t)
		folder := w.Folder("account")
		w.WriteFile(filepath.Join(folder, "settings.json"), `{"env":{"ANTHROPIC_BASE_URL":"`+w.Model.URL()+`"}}`)
		launcher := liveCheckBehind(w, `CLAUDE_CONFIG_DIR='`+folder+`' exec "$claude" "$@"`)
		contains(t, w.Kaiwu("doctor", "--live"), "at "+filepath.Join(w.Bin, "claude"), "Left out: "+launcher+" would not use the scripted model")
		if _, err := os.Stat(filepath.Join(folder, "projects")); err == nil {
			t.Error("a conversation was kept in the user's folder")
		}

		t.Log("with no other Claude, nothing runs")
		w.Setenv("PATH", w.Folder("empty"))
		w.Try("doctor", "--live").Exits(1, launcher+" would not use the scripted model")
	})
}

func TestTheLiveCheckNamesTheStepThatFails(t *testing.T) {
	w := parallelWorld(t)
	liveCheckBehind(w, `case $1 in auth | --version) exec "$claude" "$@" ;; esac; exec "$claude" "$@" --allowedTools Write`)
	check := w.Try("doctor", "--live")
	check.Exits(1)
	contains(t, check.Stdout, "ok  Several lines", "PROBLEM  A file is written only after you allow it (sdk)\n    The file was written without permission.", "does not fully work")
	lacks(t, check.Stdout, "Claude stops")
}

func TestALiveCheckClearsUpAfterItsCallerIsKilled(t *testing.T) {
	w := parallelWorld(t)
	check := w.Command(t.Context(), "kaiwu", "doctor", "--live")
	w.Check(check.Start())
	w.Eventually("a Claude in a terminal", func() bool { return strings.Contains(fmt.Sprint(w.Processes()), "--plugin-dir") })
	w.Check(check.Process.Kill())
	_ = check.Wait()
	w.Eventually("the check's processes and files to go", func() bool {
		left, _ := filepath.Glob(filepath.Join(w.Getenv("TMPDIR"), "kaiwu-check*"))
		return len(w.Processes()) == 0 && left == nil
	})
}
