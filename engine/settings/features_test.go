package settings

import (
	"path/filepath"
	"strings"
	"testing"

	"kaiwu/engine/api"
)

const (
	terminalFlag = `"providers.claude.unifiedTerminal"`
	controlFlag  = `"providers.claude.unifiedTerminal.tuiRuntimeControl"`
	bothOn       = "{" + terminalFlag + ": true, " + controlFlag + ": true}"
)

func TestFlagsFailClosed(t *testing.T) {
	absent := filepath.Join(t.TempDir(), "features.json")
	for _, test := range []struct {
		text              string
		terminal, control bool
		why               api.Code
	}{
		{bothOn, true, true, FeaturesFromFile},
		{"\uFEFF" + bothOn + "\r\n", true, true, FeaturesFromFile},
		{"{" + terminalFlag + ": true}", true, false, FeaturesFromFile},
		{"{" + terminalFlag + ": true, " + controlFlag + ": 1}", true, false, FeaturesFromFile},
		{"{" + terminalFlag + `: "true", ` + controlFlag + ": true}", false, false, FeaturesFromFile},
		{strings.ToUpper(" {"+terminalFlag) + " : true } ", true, false, FeaturesFromFile},
		{"{}", false, false, FeaturesFromFile},
		{bothOn + ",", false, false, FeaturesUnreadable},
		{"", false, false, FeaturesUnreadable},
	} {
		got := loadFeatures(absent, []string{FeaturesVariable + "=" + fileWith(t, test.text)})
		if got.UnifiedTerminal != test.terminal || got.RuntimeControl != test.control || got.Why.Code != test.why {
			t.Errorf("%q: got %+v", test.text, got)
		}
	}
}

func TestWhichDeclarationCounts(t *testing.T) {
	absent := filepath.Join(t.TempDir(), "features.json")
	if got := loadFeatures(absent, nil); !got.UnifiedTerminal || !got.RuntimeControl || got.Why.Code != FeaturesBuiltIn {
		t.Errorf("with no file: %+v", got)
	}
	if got := loadFeatures(absent, []string{FeaturesVariable + "=" + absent}); got.UnifiedTerminal || got.Why.Code != FeaturesUnreadable {
		t.Errorf("with a named file that is missing: %+v", got)
	}
	system := fileWith(t, "{}")
	if got := loadFeatures(system, []string{FeaturesVariable + "=" + fileWith(t, bothOn)}); got.UnifiedTerminal || got.Why.Args.Path != system {
		t.Errorf("with a system-wide file: %+v", got)
	}
}
