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
	"kaiwu/engine/client"
	"kaiwu/hosts"
	"kaiwu/internal/process"
	"kaiwu/internal/testing/claudetest"
)

const nextVersion = "999.0.0"

// installNext builds Kaiwu with a higher version in FyneApp.toml, into a folder of its own.
func installNext(t *testing.T, w *claudetest.World) string { return installChanged(t, w, nextRelease) }

// sourceChange replaces the first occurrence of a text in one of Kaiwu's files.
type sourceChange struct{ file, from, to string }

var nextRelease = sourceChange{"FyneApp.toml", kaiwu.Version(), nextVersion}

func installChanged(t *testing.T, w *claudetest.World, changes ...sourceChange) string {
	root, err := claudetest.ModuleRoot()
	w.Check(err)
	dir, replace := w.Folder("next version"), map[string]string{}
	overlay, program := filepath.Join(dir, "overlay.json"), filepath.Join(dir, "kaiwu")
	for _, change := range changes {
		source := filepath.Join(root, change.file)
		contains(t, w.ReadFile(source), change.from)
		replace[source] = filepath.Join(dir, change.file)
		w.WriteFile(replace[source], strings.Replace(w.ReadFile(source), change.from, change.to, 1))
	}
	replacements, err := json.Marshal(struct{ Replace map[string]string }{replace})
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
		status, err := api.EngineStatus.Call(t.Context(), &client.Client{Home: w.KaiwuHome(), Program: program, Version: nextVersion}, api.None{})
		w.Check(err)
		equal(t, "the engine's process", status.PID, int(engine))
	}
}

func TestRelayOfANewerVersionIsNamedAndLeftRunning(t *testing.T) {
	w := parallelWorld(t)
	next := installChanged(t, w, nextRelease, sourceChange{"hosts/relay/protocol.go", "const version = ", "const version = 1000 + "})
	goBack := func(s *claudetest.Session) {
		w.Kaiwu("engine", "stop")
		hasProblem(t, s.Await("a problem", func(now api.Session) bool { return now.Problem != nil }).Problem, api.RelayTooNew)
	}
	awaitUpgrade(t, w, next)
	s := w.Start()
	s.Ask("before")
	claude := s.Show().PID
	s.Attach().Draft("mine")

	goBack(s)
	contains(t, s.Do("show"), wording("en", api.RelayTooNew))
	s.Held(s.Send("waits"), api.ForLink)
	h := s.Attach()
	h.SeeBox("mine")

	t.Log("the newer version takes over again, and delivers")
	awaitUpgrade(t, w, next)
	h.Press(claudetest.Enter)
	w.Expect("mine", "waits")
	equal(t, "Claude's process", s.Idle().PID, claude)

	t.Log("this version can restart it, with the message that waits")
	goBack(s)
	s.Held(s.Send("after the restart"), api.ForLink)
	s.Do("restart")
	equal(t, "the first Claude runs", process.Alive(claude), false)
	w.Expect("after the restart")
	s.UserRows("before", "mine", "waits", "after the restart")
}
