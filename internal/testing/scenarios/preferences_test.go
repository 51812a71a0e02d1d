package scenarios

import (
	"strings"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

func TestNewSessionsTakeTheDefaultsThatTheyDoNotOverrule(t *testing.T) {
	w := claudetest.NewWorld(t)
	w.WriteFile(w.KaiwuHome().SettingsFile(), "[claude]\nmodel = 'sonnet'\neffort = 'Low'\nmode = 'acceptedits'\n")
	session := w.Session(w.Kaiwu("new", "--runtime", "terminal", "--effort", "high"))
	session.Idle()
	session.Ask("hello")
	session.Mode(api.ModeAcceptEdits)
	if prompt := w.LastPrompt(); !strings.Contains(prompt.Model, "sonnet") || prompt.Effort != "high" {
		t.Errorf("the model is %s, with %s effort", prompt.Model, prompt.Effort)
	}
}
