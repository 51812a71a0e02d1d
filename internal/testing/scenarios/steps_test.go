package scenarios

import (
	"flag"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"kaiwu/assets"
	"kaiwu/engine/api"
	"kaiwu/hosts"
	"kaiwu/internal/testing/claudetest"
)

func TestMain(m *testing.M) {
	// Scenarios spend much of their time waiting. The command line still overrides this.
	_ = flag.Set("test.parallel", strconv.Itoa(min(2*runtime.GOMAXPROCS(0)+1, 8)))
	// The tests may themselves be run from a Claude that Kaiwu manages.
	_ = os.Unsetenv(api.SessionVariable)
	claudetest.Main(m)
}

// parallelWorld is the first step of nearly every scenario.
func parallelWorld(t *testing.T) *claudetest.World {
	t.Helper()
	t.Parallel()
	return claudetest.NewWorld(t)
}

// attached starts a session, with a human at its empty input box.
func attached(t *testing.T) (*claudetest.World, *claudetest.Session, *claudetest.Human) {
	t.Helper()
	w := parallelWorld(t)
	s := w.Start()
	return w, s, s.Attach()
}

func detach(h *claudetest.Human) { h.Press(claudetest.Ctrl(hosts.DetachKey[len(hosts.DetachKey)-1])) }

// submitTwoLines breaks a line with Shift+Enter and moves back with Ctrl+B, keys that a host might take.
func submitTwoLines(w *claudetest.World, h *claudetest.Human) {
	h.Draft("one")
	h.Press(claudetest.ShiftEnter)
	h.SeeBox("one\n") // zellij 0.43 makes it an Enter if another key arrives in the same read
	h.Type("to")
	h.SeeBox("one\nto")
	h.Press(claudetest.Ctrl('B'))
	h.Type("w")
	h.SeeBox("one\ntwo")
	h.Press(claudetest.Enter)
	w.Expect("one\ntwo")
}

// allowBash lets Claude run commands without asking.
const allowBash = `{"permissions":{"allow":["Bash"]}}`

// askToTouch begins a turn in which Claude asks for permission to make a file.
func askToTouch(s *claudetest.Session, file string) api.Request {
	s.Begin(claudetest.Bash("touch " + file))
	return s.Request(api.PermissionRequest)
}

// permissionQuestion is on the screen while Claude asks whether a command may run.
const permissionQuestion = "Do you want to proceed?"

// toolResult returns what the model was last told about its tool calls.
func toolResult(w *claudetest.World) string { return strings.Join(w.LastPrompt().ToolResults, "\n") }

// optionLabelled returns the id of the first option whose label starts with label.
func optionLabelled(t *testing.T, request api.Request, label string) string {
	t.Helper()
	for _, option := range request.Options {
		if strings.HasPrefix(option.Label, label) {
			return option.ID
		}
	}
	t.Fatalf("no option %q in %+v", label, request)
	return ""
}

// wording returns the longest part of a message that is the same whatever its arguments.
func wording(language string, code api.Code) string {
	const gap = "\n"
	catalog := assets.Open(func() string { return language })
	bare := catalog.Format(string(code), api.Args{})
	gapped := catalog.Format(string(code), api.Args{Name: gap, Path: gap, Value: gap, Choices: gap, Detail: gap, ID: gap, Instead: gap, Mode: gap, Variable: gap, Version: gap})
	longest := ""
	for part := range strings.Lines(strings.ReplaceAll(gapped, "0", gap)) { // 0 is any number
		if part = strings.TrimSpace(part); len(part) > len(longest) && strings.Contains(bare, part) {
			longest = part
		}
	}
	if longest == "" || bare == string(code) {
		return "<no wording for " + string(code) + ">"
	}
	return longest
}

// fails checks that a command failed with this error, naming each of the words.
func fails(t testing.TB, result claudetest.Result, code api.Code, words ...string) {
	t.Helper()
	result.Exits(1, append(words, wording("en", code))...)
}

// failsWithOneOf is fails where more than one error would be right.
func failsWithOneOf(t testing.TB, result claudetest.Result, codes ...api.Code) {
	t.Helper()
	result.Exits(1)
	if !slices.ContainsFunc(codes, func(code api.Code) bool { return strings.Contains(result.Stderr, wording("en", code)) }) {
		t.Fatalf("want one of %q from %v", codes, result)
	}
}

// endsWith checks that a session ends with this error, naming each of the words.
func endsWith(t *testing.T, s *claudetest.Session, code api.Code, words ...string) {
	t.Helper()
	s.Ended()
	ended := s.Show()
	hasProblem(t, ended.Problem, code)
	contains(t, ended.Error+"\n"+ended.LastScreen, words...)
}

// startFails checks that `kaiwu new` fails with this error, or else the session that it started does.
func startFails(t *testing.T, w *claudetest.World, result claudetest.Result, code api.Code, words ...string) {
	t.Helper()
	if result.Status == 0 {
		endsWith(t, w.Session(result.OK()), code, words...)
	} else {
		fails(t, result, code, words...)
	}
}

func hasProblem(t *testing.T, problem *api.Problem, code api.Code) {
	t.Helper()
	if problem == nil || problem.Code != code {
		t.Fatalf("the problem is %v, want %s", problem, code)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s is %#v, want %#v", what, got, want)
	}
}

func contains(t testing.TB, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Fatalf("want %.300q in %.2000q", word, text)
		}
	}
}

func lacks(t testing.TB, text, word string) {
	t.Helper()
	if strings.Contains(text, word) {
		t.Fatalf("want no %q in %.2000q", word, text)
	}
}

func noFile(t testing.TB, w *claudetest.World, name string) {
	t.Helper()
	if w.Exists(name) {
		t.Fatalf("%s was made, though nobody allowed it", name)
	}
}

func hasFile(t testing.TB, w *claudetest.World, name string) {
	t.Helper()
	w.Eventually("the file "+name, func() bool { return w.Exists(name) })
}

// expectCommand is World.Expect for a command of the user's own, which reaches the model as its name and then its text.
func expectCommand(w *claudetest.World, name, arguments, text string) {
	w.Expect(commandMarkup(name, arguments), text)
}

func commandMarkup(name, arguments string) string {
	return "<command-message>" + name + "</command-message>\n<command-name>/" + name + "</command-name>\n<command-args>" + arguments + "</command-args>"
}

// expectInAnyOrder is World.Expect for messages that race each other.
func expectInAnyOrder(t *testing.T, w *claudetest.World, texts ...string) {
	t.Helper()
	got := w.Take(len(texts))
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(texts))) {
		t.Fatalf("the model got %q, want %q in any order", got, texts)
	}
}
