package claudetest

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kaiwu/engine/api"
)

const suggestionsVariable = "CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION"

// World is one test's user. Its methods fail the test instead of returning errors,
// so call them from the test's own goroutine.
type World struct {
	*Sandbox
	User User
	// Host and Runtime apply to the sessions started from now on.
	Host    string
	Runtime api.Runtime

	t      testing.TB
	humans []*Human
	// taken counts the model's messages that the test has accounted for.
	taken int
}

// NewWorld returns a world with `kaiwu` and `claude` on its PATH and a trusted project folder.
// When the test ends it stops everything, and fails the test if a process is left
// or the model got a message that the test did not account for.
func NewWorld(t testing.TB) *World {
	t.Helper()
	built, err := buildKaiwu()
	if err != nil {
		t.Fatal(err)
	}
	w := NewPlainWorld(t)
	// In the world's own folder, so that every process of this Kaiwu has that in its command line.
	w.Program = filepath.Join(w.Bin, "kaiwu"+exe)
	w.Check(place(built, w.Program))
	root, err := ModuleRoot()
	w.Check(err)
	w.Check(w.bundle(filepath.Join(root, ".tools")))
	switch home := os.Getenv(HomeVariable); home {
	case "":
	case livedIn:
		w.User.LiveIn()
	default:
		t.Fatalf("%s is %q, but can only be %q or empty", HomeVariable, home, livedIn)
	}
	w.chooseConsole()
	return w
}

// NewPlainWorld is NewWorld without Kaiwu, for tests that start Claude themselves.
func NewPlainWorld(t testing.TB) *World {
	t.Helper()
	sandbox, err := NewSandbox(NewModel())
	if err != nil {
		t.Fatal(err)
	}
	w := &World{Sandbox: sandbox, Host: cmp.Or(os.Getenv(HostVariable), string(defaultHost)), Runtime: api.Terminal, t: t}
	w.User = User{w: w, habits: habits{submit: Enter, cancel: Esc}}
	t.Cleanup(w.end)
	// Without ghost text, an empty box looks empty to a Human.
	w.Setenv(suggestionsVariable, "0")
	w.User.Trust(w.Project)
	return w
}

// Check fails the test at an error.
func (w *World) Check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// Folder makes a folder that Claude does not trust yet.
func (w *World) Folder(name string) string {
	w.t.Helper()
	dir := filepath.Join(w.Root, "folders", name)
	w.Check(os.MkdirAll(dir, 0o700))
	return dir
}

// Path returns the path of a file in the project folder.
func (w *World) Path(name string) string { return filepath.Join(w.Project, name) }

// Exists reports whether the project folder has this file.
func (w *World) Exists(name string) bool {
	_, err := os.Stat(w.Path(name))
	return err == nil
}

// WriteFile writes a file, which is executable if it starts with "#!".
func (w *World) WriteFile(path, content string) {
	w.t.Helper()
	mode := os.FileMode(0o600)
	if strings.HasPrefix(content, "#!") {
		mode = 0o700
	}
	w.Check(os.MkdirAll(filepath.Dir(path), 0o700))
	w.Check(os.WriteFile(path, []byte(content), mode))
}

// ReadFile returns a file's content.
func (w *World) ReadFile(path string) string {
	w.t.Helper()
	content, err := os.ReadFile(path)
	w.Check(err)
	return string(content)
}

// Engine returns the engine's process, starting one if none runs.
func (w *World) Engine() Process {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	w.Check(w.startEngine(ctx))
	engine, err := api.EngineStatus.Call(ctx, w.Client(), api.None{})
	w.Check(err)
	return w.Process(engine.PID)
}

func (w *World) end() {
	if w.checksMessages() {
		w.catchUp() // a double may still be on its way
	}
	if w.t.Failed() {
		w.describe()
	}
	// First, because a command that follows a session would start the engine again.
	for _, human := range w.humans {
		human.Close()
	}
	if err := w.StopKaiwu(); err != nil {
		w.t.Errorf("stopping Kaiwu: %v", err)
	}
	if !until(Patience/2, func() bool { return len(w.Processes()) == 0 }) {
		w.t.Errorf("processes are left: %v", w.Processes())
	}
	if left := w.unchecked(); w.checksMessages() && len(left) > 0 {
		w.t.Errorf("the model got %.300q, which the test did not expect", left)
	}
	w.checkRaces()
	if err := w.Remove(); err != nil {
		w.t.Error(err)
	}
}

// describe logs what is needed to understand a failure.
func (w *World) describe() {
	texts := w.Model.Texts()
	w.t.Logf("the model's last messages: %.200q", texts[max(0, len(texts)-10):])
	for i, human := range w.humans {
		w.t.Logf("terminal %d:\n%s", i+1, human.Screen().Text())
	}
	log, err := os.ReadFile(filepath.Join(w.KaiwuHome().Data, "engine.log"))
	if err != nil {
		return
	}
	var sessions []api.Session
	_ = json.Unmarshal([]byte(w.Try("ls", "--json").Stdout), &sessions) // the log says why not
	for _, session := range sessions {
		w.t.Logf("session %s:\n%s\n%.6000s", session.ID,
			w.Try("screen", session.ID).Stdout, w.Try("show", session.ID, "--json").Stdout)
	}
	lines := strings.Split(string(log), "\n")
	w.t.Logf("engine.log ends:\n%s", strings.Join(lines[max(0, len(lines)-60):], "\n"))
}
