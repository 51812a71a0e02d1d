package screen

import "testing"

func TestOnlySingleQuestionsEndWithAChoice(t *testing.T) {
	for name, want := range map[string]bool{
		"auto-mode-offer": true, "mcp-approval": true, "api-key": true, "settings-error": true, "trust": true, "model-confirm": true,
		"login": false, "rewind-picker": false, "resume-picker": false, "usage": false, "model-picker": false, "mcp-approval-multi": false,
	} {
		if got := Read(load(t, "testdata/2.1.358/"+name).grid(t)).Dialog.EndsWithAChoice(); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
