package claudetest

import (
	"os"
	"path/filepath"
)

func detectsRaces() bool { return os.Getenv(RaceVariable) != "" }

// raceFlags returns the compiler's flags for the program in dir to detect races and write its reports to files
// beside itself, since nobody reads the stderr of an engine, a relay or a hook.
func raceFlags(root, dir string) ([]string, error) {
	added, source := filepath.Join(dir, "racelog.go"), filepath.Join(root, "internal", "testing", "claudetest", "testdata", "racelog.go")
	overlay := filepath.Join(buildDir, "overlay.json")
	return []string{"-race", "-overlay", overlay}, os.WriteFile(overlay, []byte(`{"Replace":{`+quote(added)+`:`+quote(source)+`}}`), 0o600)
}

func (w *World) checkRaces() {
	reports, _ := filepath.Glob(filepath.Join(w.Bin, "race-report.*")) // the pattern is well formed
	for _, report := range reports {
		w.t.Errorf("Kaiwu has a data race:\n%s", w.ReadFile(report))
	}
}
