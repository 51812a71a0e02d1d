package claudetest

import (
	"os"
	"path/filepath"
)

func detectsRaces() bool { return os.Getenv(RaceVariable) != "" }

// raceLog begins the name of each file with race reports; the detector adds the id of the process.
func (w *World) raceLog() string { return filepath.Join(w.Root, "race") }

// collectRaces has every process of Kaiwu write its reports to a file, since nobody reads an engine's or a hook's stderr.
func (w *World) collectRaces() {
	// By default the detector holds up the end of each command for a second.
	w.Setenv("GORACE", "atexit_sleep_ms=0 log_path="+w.raceLog())
}

func (w *World) checkRaces() {
	reports, _ := filepath.Glob(w.raceLog() + ".*") // the pattern is well formed
	for _, report := range reports {
		w.t.Errorf("Kaiwu has a data race:\n%s", w.ReadFile(report))
	}
}
