package scenarios

import (
	"path/filepath"
	"strings"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

const (
	terminalFlag = "providers.claude.unifiedTerminal"
	controlFlag  = "providers.claude.unifiedTerminal.tuiRuntimeControl"
)

func declareFeatures(w *claudetest.World, declaration string) {
	path := filepath.Join(w.Root, "features.json")
	w.WriteFile(path, declaration)
	w.Setenv("KAIWU_FEATURES", path)
}

func doctorSays(t *testing.T, w *claudetest.World, words ...string) {
	t.Helper()
	doctor := w.Try("doctor")
	contains(t, doctor.Stdout+doctor.Stderr, words...)
}

func TestTerminalFlagFailsClosed(t *testing.T) {
	t.Parallel()
	for name, declaration := range map[string]string{
		"absent":          `{}`,
		"false":           `{"` + terminalFlag + `": false}`,
		"not a boolean":   `{"` + terminalFlag + `": "true"}`,
		"only the second": `{"` + controlFlag + `": true}`,
		"cut short":       `{"` + terminalFlag + `": true`,
	} {
		t.Run(name, func(t *testing.T) {
			w := claudetest.NewWorld(t)
			declareFeatures(w, declaration)
			fails(t, w.TryNew(), api.TerminalDisabled)
			doctorSays(t, w, "features.json")
		})
	}
	t.Run("missing file", func(t *testing.T) {
		w := claudetest.NewWorld(t)
		w.Setenv("KAIWU_FEATURES", w.Path("missing.json"))
		fails(t, w.TryNew(), api.TerminalDisabled)
		doctorSays(t, w, "missing.json")
	})
}

func TestControlsThatCannotChangeLiveWaitForARestart(t *testing.T) {
	w := parallelWorld(t)
	declareFeatures(w, `{"`+terminalFlag+`": true}`)
	doctorSays(t, w, controlFlag)
	s := w.Start()
	equal(t, "live controls", s.Show().Can.LiveControls, false)

	fails(t, s.Try("set", "--model", "sonnet"), api.RestartRequired)
	equal(t, "the model after a restart", s.Show().RestartFor.Model, "sonnet")
	s.Ask("to the running session")
	lacks(t, w.LastPrompt().Model, "sonnet")

	t.Log("a prompt for a looser mode goes anyway, with a notice")
	s.Ask("looser", "--mode", "acceptEdits")
	s.Notice(api.NoticeSentAnyway)
	equal(t, "the mode", s.Show().Mode, api.ModeDefault)

	t.Log("one for a stricter mode stays held until the restart")
	s.Held(s.Send("stricter", "--mode", "plan"), api.ForMode)
	w.ExpectNothing()
	s.Do("restart")
	w.Expect("stricter")
	contains(t, w.LastPrompt().Model, "sonnet")
	restarted := s.Idle()
	equal(t, "the mode", restarted.Mode, api.ModePlan)
	equal(t, "what waits for a restart", restarted.RestartFor, api.Controls{})
}

func TestDoctorPassesAWorkingSetUp(t *testing.T) {
	w := parallelWorld(t)
	version, _, _ := strings.Cut(w.Run("", "claude", "--version").OK(), " ")
	contains(t, w.Kaiwu("doctor"), version, "tmux")
}
