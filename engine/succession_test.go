package engine

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/homedir"
)

// writeBuild makes a file that stands for an executable built this many minutes ago.
func writeBuild(t *testing.T, path, version string, minutes int) build {
	t.Helper()
	built := time.Now().Add(-time.Duration(minutes) * time.Minute)
	if err := os.WriteFile(path, nil, 0o600); err != nil || os.Chtimes(path, built, built) != nil {
		t.Fatal("cannot write", path, err)
	}
	written, _, err := lookAt(api.Build{Program: path, Version: version})
	if err != nil {
		t.Fatal(err)
	}
	return written
}

func TestWhichOffersReplaceTheEngine(t *testing.T) {
	for name, test := range map[string]struct {
		file, version string
		age           int
		wanted        bool
	}{
		"a later build elsewhere":          {"other", "1.2.0", 5, true},
		"an earlier build elsewhere":       {"other", "1.2.0", 20, false},
		"an earlier build in its place":    {"own", "1.2.0", 20, true},
		"a newer version, built earlier":   {"other", "1.10.0", 20, true},
		"an older version, built later":    {"other", "1.1.0", 5, false},
		"an older version, put over it":    {"own", "1.1.0", 5, false},
		"a later build that overwrites it": {"own", "1.2.0", 5, true},
	} {
		dir := t.TempDir()
		s := succession{own: writeBuild(t, filepath.Join(dir, "own"), "1.2.0", 10)}
		if _, wanted := s.wants(s.own.Build); wanted {
			t.Fatal("the engine wants to replace itself")
		}
		offer := writeBuild(t, filepath.Join(dir, test.file), test.version, test.age)
		if _, wanted := s.wants(offer.Build); wanted != test.wanted {
			t.Errorf("%s: wanted is %v", name, wanted)
		}
	}
}

func TestOnlyEarlierBuildsStandBackForTheSuccessor(t *testing.T) {
	home := homedir.At(t.TempDir())
	at := func(version string, modified int64) build {
		return build{Build: api.Build{Version: version}, modified: modified}
	}
	announceSuccessor(home, at("1.2.0", 100))
	for own, standsBack := range map[build]bool{
		at("1.1.0", 200): true, at("1.2.0", 50): true, at("1.2.0", 100): false, at("1.2.0", 200): false, at("1.3.0", 50): false,
	} {
		if laterEngineIsDue(home, own) != standsBack {
			t.Errorf("%+v stands back: %v", own, !standsBack)
		}
	}
}
