package claudetest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestMain(m *testing.M) { Main(m) }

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
		w.User.LiveIn()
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
		built, err := build("./internal/testing/claudetest/testdata/racy", true)
		w.Check(err)
		w.Check(os.Link(built, filepath.Join(w.Bin, "racy")))
		w.Run("", "racy")
	})
	if !strings.Contains(complaints, "WARNING: DATA RACE") {
		t.Errorf("the complaints are %q", complaints)
	}
}
