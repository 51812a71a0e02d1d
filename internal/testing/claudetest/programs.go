package claudetest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

// PinnedVersion is the Claude Code that tests run unless ClaudeVariable names another.
const PinnedVersion = "2.1.358"

// Variables that choose what the tests run on.
const (
	ClaudeVariable = "KAIWU_TEST_CLAUDE"
	HostVariable   = "KAIWU_TEST_HOST"
	// HomeVariable set to "lived-in" makes every world call LiveIn.
	HomeVariable = "KAIWU_TEST_HOME"
	// RaceVariable set to anything builds Kaiwu with the race detector. A report then fails the test.
	RaceVariable = "KAIWU_TEST_RACE"
	// BuiltVariable names a folder with the module's programs, for a system that has no Go to build them.
	BuiltVariable = "KAIWU_TEST_BUILT"
)

// ModuleRoot returns the nearest folder at or above the working one that holds go.mod.
func ModuleRoot() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir, nil
		}
	}
	return "", errors.New("run this from inside Kaiwu's source folder")
}

// FindClaude returns the path of the Claude Code to test with. A relative ClaudeVariable counts from the module's root.
func FindClaude() (string, error) {
	path := os.Getenv(ClaudeVariable)
	if path == "" {
		path = filepath.Join(".tools", "claude-"+PinnedVersion, "claude"+exe)
	}
	if !filepath.IsAbs(path) {
		root, err := ModuleRoot()
		if err != nil {
			return "", err
		}
		path = filepath.Join(root, path)
	}
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("no Claude Code to test with; `make test` fetches it: %w", err)
	}
	return path, nil
}

var buildDir string

// Main runs a package's tests and then removes the kaiwu that they built. Call it from TestMain.
func Main(m *testing.M) {
	m.Run()
	_ = os.RemoveAll(buildDir)
}

// buildKaiwu builds the executable once for all tests of a package.
var buildKaiwu = sync.OnceValues(func() (string, error) { return build("./cmd/kaiwu", detectsRaces()) })

var makeBuildDir = sync.OnceValue(func() (err error) {
	buildDir, err = os.MkdirTemp("", "kaiwu-build")
	return err
})

// build builds one of the module's programs, and returns its path.
func build(pkg string, race bool) (string, error) {
	if built := os.Getenv(BuiltVariable); built != "" {
		return filepath.Join(built, filepath.Base(pkg)+exe), nil
	}
	root, err := ModuleRoot()
	if err != nil {
		return "", err
	}
	if err := errors.Join(dependOnSources(root), makeBuildDir()); err != nil {
		return "", err
	}
	program := filepath.Join(buildDir, filepath.Base(pkg)+exe)
	flags, env := []string{}, append(os.Environ(), "CGO_ENABLED=0")
	if race {
		env = os.Environ() // the detector needs cgo
		if flags, err = raceFlags(root, filepath.Join(root, pkg)); err != nil {
			return "", err
		}
	}
	compiler := exec.CommandContext(context.Background(), "go", slices.Concat([]string{"build", "-buildvcs=false", "-o", program}, flags, []string{pkg})...)
	compiler.Dir, compiler.Env = root, env
	if output, err := compiler.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", pkg, err, output)
	}
	return program, nil
}

// dependOnSources opens every source folder. `go test` notes that, and so does not
// reuse a cached pass after a change to code that the test runs but does not import.
func dependOnSources(root string) error {
	return fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		return err
	})
}
