package scenarios

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"kaiwu"
	"kaiwu/engine/api"
	"kaiwu/engine/client"
	"kaiwu/internal/testing/claudetest"
)

// rebuild puts another build of the same version at path: the world's kaiwu with a tail that the system ignores.
func rebuild(w *claudetest.World, path, tail string) string {
	program, err := os.ReadFile(w.Program)
	w.Check(err)
	// Another process writes the executable, or a child of a parallel test could keep it open, and it would not start.
	w.Check(os.WriteFile(path+".bytes", append(program, tail...), 0o700))
	w.Run("", "cp", path+".bytes", path+".new").OK()
	w.Check(os.Rename(path+".new", path))
	return path
}

// engineAfter returns the engine's process id after a command of this program.
func engineAfter(t *testing.T, w *claudetest.World, program string) int {
	w.Run("", program, "ls").OK()
	engine, err := api.EngineStatus.Call(t.Context(), w.Client(), api.None{})
	w.Check(err)
	return engine.PID
}

func awaitReplacement(t *testing.T, w *claudetest.World, program string, of int) (next int) {
	w.Eventually("the next engine", func() bool { next = engineAfter(t, w, program); return next != of })
	return next
}

func TestARebuildReplacesTheEngineOnce(t *testing.T) {
	w := parallelWorld(t)
	first := engineAfter(t, w, w.Program)
	equal(t, "the engine after a build that changed nothing", engineAfter(t, w, rebuild(w, w.Program, "")), first)
	second := awaitReplacement(t, w, rebuild(w, w.Program, "an edit"), first)
	equal(t, "the engine at the next command", engineAfter(t, w, w.Program), second)

	t.Log("of two builds in two folders, the later one stays")
	later := rebuild(w, filepath.Join(w.Folder("another checkout"), "kaiwu"), "another edit")
	third := awaitReplacement(t, w, later, second)
	for _, program := range []string{w.Program, later, w.Program} {
		equal(t, "the engine after a command of "+program, engineAfter(t, w, program), third)
	}
}

func TestAReplacementWaitsForBackgroundCommands(t *testing.T) {
	w := parallelWorld(t)
	w.Runtime = api.SDK
	w.User.ClaudeSettings(allowBash)
	s := w.Start()
	s.Ask(`@tool Bash {"command":"until [ -e go ]; do sleep 0.1; done; touch finished","run_in_background":true}`)
	first := engineAfter(t, w, w.Program)
	// A kaiwu that has moved replaces the engine too, and needs no compiler.
	moved := filepath.Join(w.Folder("moved"), "kaiwu")
	w.Check(os.Rename(w.Program, moved))
	defer func() { w.Check(os.Link(moved, w.Program)) }()
	equal(t, "the engine while the command runs", engineAfter(t, w, moved), first)

	w.WriteFile(w.Path("go"), "")
	awaitReplacement(t, w, moved, first)
	equal(t, "the command finished", w.Exists("finished"), true)
}

func TestCheckingAnOfferedProgramHoldsUpNoOtherCall(t *testing.T) {
	w := parallelWorld(t)
	offered := &client.Client{Home: w.KaiwuHome(), Program: filepath.Join(w.Folder("slow disk"), "kaiwu"), Version: nextVersion}
	version := stallProgram(w, offered.Program, w.Program, "true")
	w.Kaiwu("ls")
	version.during(t, func() { _, _ = api.EngineStatus.Call(t.Context(), offered, api.None{}) }, func() {
		began := time.Now()
		_, err := api.Hook.Call(t.Context(), w.Client(), api.HookCall{Ref: api.Ref{Session: "none"}})
		equal(t, "the engine answers a hook", api.UnknownSession.Is(err) && time.Since(began) < 5*time.Second, true)
	})
	equal(t, "the engine's version", engineVersion(t, w), kaiwu.Version())
}
