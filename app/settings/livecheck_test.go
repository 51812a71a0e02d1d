package settings

import (
	"strings"
	"testing"

	"kaiwu/internal/testing/claudetest"
)

func TestTheLiveCheckShowsWhatHeldAndCopiesItsReport(t *testing.T) {
	world := claudetest.NewWorld(t)
	// With the terminal turned off only the sdk runtime is tried, which is quick.
	world.WriteFile(world.Path("features.json"), `{}`)
	world.Setenv("KAIWU_FEATURES", world.Path("features.json"))
	s := sitDown(t, world, Claude)
	s.See("Run the check")
	s.Click("Run the check")
	s.See("Kaiwu works here.", "A running turn is interrupted (sdk)", "The unified terminal is off", "Run the check")
	s.Click("Copy report")
	if report := s.App.Clipboard().Content(); !strings.Contains(report, "ok  A running turn is interrupted (sdk)") {
		t.Errorf("the report is %q", report)
	}
}
