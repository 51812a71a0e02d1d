package scenarios

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"kaiwu"
	"kaiwu/engine/api"
	"kaiwu/engine/claudetest"
	"kaiwu/hosts"
)

const nextVersion = "999.0.0"

// installNext builds Kaiwu with a higher version in FyneApp.toml, into a folder of its own.
func installNext(t *testing.T, w *claudetest.World) string {
	root, err := claudetest.ModuleRoot()
	w.Check(err)
	dir, metadata := w.Folder("next version"), filepath.Join(root, "FyneApp.toml")
	changed, overlay, program := filepath.Join(dir, "FyneApp.toml"), filepath.Join(dir, "overlay.json"), filepath.Join(dir, "kaiwu")
	w.WriteFile(changed, strings.Replace(w.ReadFile(metadata), kaiwu.Version(), nextVersion, 1))
	replacements, err := json.Marshal(struct{ Replace map[string]string }{map[string]string{metadata: changed}})
	w.Check(err)
	w.WriteFile(overlay, string(replacements))
	build := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-overlay", overlay, "-o", program, "./cmd/kaiwu")
	build.Dir, build.Env = root, append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("building the next version: %v\n%s", err, output)
	}
	w.Check(os.Symlink(filepath.Join(root, ".tools", "zellij"), filepath.Join(dir, hosts.BundledDir)))
	return program
}

func engineVersion(t *testing.T, w *claudetest.World) string {
	engine, _ := api.EngineStatus.Call(t.Context(), w.Client(), api.None{}) // with no engine, there is no version
	return engine.Version
}

func awaitUpgrade(t *testing.T, w *claudetest.World, next string) {
	w.Eventually("the next engine", func() bool {
		w.Run("", next, "ls").OK()
		return engineVersion(t, w) == nextVersion
	})
}

func TestUpgradeKeepsATerminalSession(t *testing.T) {
	for _, host := range []string{"tmux", "zellij", "console"} {
		t.Run(host, func(t *testing.T) {
			w := parallelWorld(t)
			w.Host = host
			next := installNext(t, w)
			s := w.Start()
			s.Ask("before")
			claude := s.Show().PID
			s.Work("upgrade")

			if host == "tmux" {
				t.Log("the executable is replaced")
				w.Check(os.Rename(next, w.Program))
				next = w.Program
			} else {
				t.Log("the old executable is deleted, and the new one is elsewhere")
				w.Check(os.Remove(w.Program))
				w.Check(os.Remove(filepath.Join(w.Bin, hosts.BundledDir)))
				w.WriteFile(w.Program, "#!/bin/sh\n[ \"$1\" = hook ] || [ \"$1\" = tools ] || exec '"+next+"' \"$@\"\nexit 127\n")
			}
			awaitUpgrade(t, w, next)
			w.Model.Open("upgrade")
			s.Idle()
			s.Ask("after")
			equal(t, "Claude's process", s.Show().PID, claude)
			h := s.Attach()
			h.See("ECHO after")

			t.Log("the hooks report, and the lead's tools answer")
			s.Begin(`@tool mcp__kaiwu__start_run {"kind":"delegate","task":"a task"}`)
			s.Answer(s.Request(api.PermissionRequest), api.Allow)
			w.Expect("a task")
			s.Idle()
			lacks(t, h.Screen().Text(), "hook error")
			hooks := w.ReadFile(filepath.Join(w.KaiwuHome().SessionDir(s.ID), "kaiwu", "hooks", "hooks.json"))
			_, program, _ := strings.Cut(hooks, `"command":"`)
			program, _, _ = strings.Cut(program, `"`)
			equal(t, "the version of the hooks", w.Run("", program, "version").OK(), "kaiwu "+nextVersion)
		})
	}
}

func TestUpgradeWaitsForTurnsAndRunsAndNeverGoesBack(t *testing.T) {
	for _, runtime := range []api.Runtime{api.SDK, api.Legacy} {
		t.Run(string(runtime), func(t *testing.T) {
			w := parallelWorld(t)
			w.Runtime = runtime
			next := installNext(t, w)
			staysOld := func(why string) {
				t.Helper()
				w.Run("", next, "ls").OK()
				equal(t, "the engine "+why, engineVersion(t, w), kaiwu.Version())
			}
			s := w.Start()
			prompt := s.Work("turn")
			staysOld("during a turn")
			w.Model.Open("turn")
			s.Idle()
			run := startRun(w, s, api.DelegateRun, "a task")
			s.Agent(run, api.AgentIdle)
			staysOld("while a run is alive")
			w.Kaiwu("run", "stop", s.ID, run)
			s.Agent(run, api.AgentStopped)

			t.Log("an older client that follows the session starts no older engine in the gap")
			follower := w.Terminal("kaiwu", "log", s.ID, "--follow")
			follower.See("working on turn")
			awaitUpgrade(t, w, next)
			engine := w.Engine().Pid
			s.Ask("after, from the older client")
			s.UserRows(prompt, "after, from the older client")
			follower.See("ECHO after")
			equal(t, "the engine's process", w.Engine().Pid, engine)
			equal(t, "the engine's version", engineVersion(t, w), nextVersion)
		})
	}
}

func TestUpgradeRefusesAProgramThatIsNotWhatItsClientSays(t *testing.T) {
	w := parallelWorld(t)
	engine := w.Engine().Pid
	for _, program := range []string{w.Program, w.Path("missing")} {
		status, err := api.EngineStatus.Call(t.Context(), &api.Client{Home: w.KaiwuHome(), Program: program, Version: nextVersion}, api.None{})
		w.Check(err)
		equal(t, "the engine's process", status.PID, int(engine))
	}
}
