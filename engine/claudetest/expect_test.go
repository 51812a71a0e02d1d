package claudetest

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

// trial stands in for a test that is meant to fail, and keeps its complaints.
type trial struct {
	testing.TB
	complaints []string
	cleanups   []func()
}

func (t *trial) Errorf(format string, args ...any) {
	t.complaints = append(t.complaints, fmt.Sprintf(format, args...))
}

func (t *trial) Cleanup(cleanup func()) { t.cleanups = append(t.cleanups, cleanup) }

// complaintsAbout runs the steps in a world of their own, ends it, and returns what it complained of.
func complaintsAbout(t *testing.T, steps func(*World)) string {
	test := &trial{TB: t}
	func() {
		defer func() {
			for _, cleanup := range slices.Backward(test.cleanups) {
				cleanup()
			}
		}()
		steps(NewPlainWorld(test))
	}()
	return strings.Join(test.complaints, "\n")
}

// The test ends straight after the key that sends the double, while a slow hook still keeps it from the model.
func TestADoubleThatIsStillOnItsWayFailsTheTest(t *testing.T) {
	complaints := complaintsAbout(t, func(w *World) {
		w.LiveIn()
		h := w.Terminal("claude", "--permission-mode", "default")
		h.SeeBox("")
		h.Submit("once")
		w.Expect("once")
		h.See("Stop hook failed")
		w.ExpectNothing()
		h.Submit("once")
	})
	if want := `the model got ["once"], which the test did not expect`; complaints != want {
		t.Errorf("the complaints are %q, want %q", complaints, want)
	}
}

func TestARaceReportFailsTheTest(t *testing.T) {
	complaints := complaintsAbout(t, func(w *World) {
		w.collectRaces()
		source := w.Path("race.go")
		w.WriteFile(source, "package main\nfunc main() { n, done := 0, make(chan int); go func() { n++; close(done) }(); n++; <-done }\n")
		// Go keeps the real environment, with its cache. The program gets the world's.
		compiler := w.Command(t.Context(), "go", "build", "-race", "-o", w.Path("race"), source)
		compiler.Env = os.Environ()
		w.Check(compiler.Run())
		w.Run("", w.Path("race"))
	})
	if !strings.Contains(complaints, "WARNING: DATA RACE") {
		t.Errorf("the complaints are %q", complaints)
	}
}
