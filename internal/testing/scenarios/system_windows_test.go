package scenarios

import (
	"path/filepath"
	"slices"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/conpty"
	"kaiwu/internal/testing/claudetest"
)

// allowForSession answers with the rule that the request offers, and returns how that is shown.
func allowForSession(t *testing.T, s *claudetest.Session, request api.Request) string {
	t.Helper()
	rule := slices.IndexFunc(request.Options, func(option api.Option) bool { return option.ID == api.AllowSession })
	if rule < 0 {
		t.Fatalf("the options are %+v", request.Options)
	}
	s.Answer(request, api.AllowSession)
	s.Idle()
	return request.Options[rule].Detail
}

func TestContractPowerShellIsAShell(t *testing.T) {
	contract(t, func(t *testing.T, w *claudetest.World) {
		w.Unsetenv(claudetest.GitBashVariable)
		w.Setenv("CLAUDE_CODE_USE_POWERSHELL_TOOL", "1")
		// Claude offers a rule only if PowerShell reads the command in time, which a loaded machine can miss.
		w.Setenv("CLAUDE_CODE_PWSH_PARSE_TIMEOUT_MS", "50000")
		w.WriteFile(w.Path("build.ps1"), "Add-Content builds built")
		const build = `@tool PowerShell {"command":".\\build.ps1"}`
		s := w.Start()
		s.Begin(build)
		request := s.Request(api.PermissionRequest)
		equal(t, "what is asked", request.Detail, `.\build.ps1`)
		noFile(t, w, "builds")
		contains(t, allowForSession(t, s, request), `PowerShell(.\build.ps1`)
		s.Ask(build)
		equal(t, "the builds", w.ReadFile(w.Path("builds")), "built\r\nbuilt\r\n")
		row := rowsOf(s.AwaitLog("the log", func([]api.Entry) bool { return true }), api.ToolEntry)[0]
		equal(t, "the row's command", row.Tool.Command, `.\build.ps1`)

		s.Begin(`@tool PowerShell {"command":"Set-Content other x"}`)
		s.Answer(s.Request(api.PermissionRequest), api.Deny)
		s.Idle()
		noFile(t, w, "other")
	})
}

func TestContractARuleForAFileTakesAWindowsPath(t *testing.T) {
	contract(t, func(t *testing.T, w *claudetest.World) {
		s := w.Start()
		file := w.Path("我的 notes.txt")
		s.Begin(claudetest.Write(file, "first"))
		contains(t, allowForSession(t, s, s.Request(api.PermissionRequest)), "我的 notes.txt")
		s.Ask(claudetest.Write(file, "second"))
		equal(t, "the file", w.ReadFile(file), "second")

		s.Begin(claudetest.Write(w.Path("other.txt"), "x"))
		s.Answer(s.Request(api.PermissionRequest), api.Deny)
		s.Idle()
		noFile(t, w, "other.txt")
	})
}

func TestCompatSessionsHaveTheirOwnCopyOfConPTY(t *testing.T) {
	w := parallelWorld(t)
	s := w.Start()
	library, host := conpty.Shipped(w.Program)
	keptLibrary, keptHost := conpty.Shipped(filepath.Join(w.KaiwuHome().Data, "program", "kaiwu.exe"))
	equal(t, "whether the host was copied", w.ReadFile(keptHost) == w.ReadFile(host), true)

	t.Log("an upgrade replaces the library that a session has loaded")
	w.Kaiwu("engine", "stop")
	w.WriteFile(library, "a library that cannot be loaded")
	s.Ask("after the upgrade")
	equal(t, "the copy", w.ReadFile(keptLibrary), w.ReadFile(library))

	t.Log("the system's ConPTY serves in place of one that is broken")
	w.Start().Ask("on the system's")
}
