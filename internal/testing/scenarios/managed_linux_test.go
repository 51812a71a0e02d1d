package scenarios

import (
	"context"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

const noSideloading = `{"disableSideloadFlags": true}`

// hookThatTouches is settings with a hook of the user's that makes a file at every prompt.
func hookThatTouches(file string) string {
	return `{"hooks":{"UserPromptSubmit":[{"hooks":[{"type":"command","command":"touch ` + file + `"}]}],` +
		`"SessionStart":[{"hooks":[{"type":"command","command":"touch ` + file + `-started"}]}]}}`
}

func TestSessionsWorkWhereSideloadingIsForbidden(t *testing.T) {
	contract(t, func(t *testing.T, w *claudetest.World) {
		w.ManagedSettings("managed-settings.json", noSideloading)
		w.User.ClaudeSettings(hookThatTouches("from-home"))
		w.WriteFile(w.Path("mine.json"), "\ufeff"+hookThatTouches("from-flag")+"\r\n")
		w.WriteFile(w.Path("build"), "#!/bin/sh\necho built >> builds\n")
		start := func(settings string) (api.Session, error) {
			return api.New.Call(context.Background(), w.Client(), api.NewSession{
				Caller: api.Caller{Env: w.Env()}, Dir: w.Project, Runtime: w.Runtime, Host: w.Host,
				Controls: api.Controls{Mode: api.ModeDefault}, ClaudeArgs: []string{"--settings", settings},
			})
		}
		started, err := start("mine.json")
		w.Check(err)
		s := w.Session(started.ID)
		s.Idle()

		t.Log("Kaiwu's hooks run, and so do all of the user's")
		s.Begin(claudetest.Bash("./build"))
		s.Answer(s.Request(api.PermissionRequest), api.AllowSession)
		s.Idle()
		for _, file := range []string{"from-home", "from-flag", "from-flag-started"} {
			hasFile(t, w, file)
		}

		t.Log("what was allowed for the session stays allowed")
		s.Ask(claudetest.Bash("./build"))
		equal(t, "the builds", w.ReadFile(w.Path("builds")), "built\nbuilt\n")

		run := startRun(w, s, api.PlanRun, "@say the plan")
		contains(t, s.Agent(run, api.AgentDone).Run.Result, "the plan")
	})
}

func TestSideloadingCanBeForbiddenByADropInFile(t *testing.T) {
	w := sdkWorld(t)
	w.ManagedSettings("managed-settings.d/10-security.json", noSideloading)
	w.Start().Ask("hello")
}
