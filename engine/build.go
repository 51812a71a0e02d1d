package engine

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/mod/semver"

	"kaiwu/engine/api"
)

// build is a kaiwu executable as it was on disk at one moment.
type build struct {
	api.Build
	// modified, in nanoseconds since 1970, puts the builds of one version in order.
	modified, size int64
}

// ownBuild describes this process's executable. It is called at the start, before the file can have changed.
func ownBuild(version string) (build, error) {
	program, err := os.Executable()
	if err != nil {
		return build{}, err
	}
	if program, err = filepath.EvalSymlinks(program); err != nil {
		return build{}, err
	}
	own, _, err := lookAt(api.Build{Program: program, Version: version})
	return own, err
}

func lookAt(program api.Build) (build, os.FileInfo, error) {
	file, err := os.Stat(program.Program)
	if err != nil {
		return build{}, nil, err
	}
	return build{Build: program, modified: file.ModTime().UnixNano(), size: file.Size()}, file, nil
}

// later reports whether b is a newer version than other, or a later build of the same version.
// Of two builds only one is later, so they cannot go on replacing each other.
func (b build) later(other build) bool {
	order := semver.Compare("v"+b.Version, "v"+other.Version)
	return order > 0 || (b.Version == other.Version && b.modified > other.modified)
}

// checkVersion runs the program, and fails unless it is the kaiwu that its client took it for.
func (b build) checkVersion(ctx context.Context) error {
	says, err := exec.CommandContext(ctx, b.Program, "version").Output()
	if err == nil && strings.TrimSpace(string(says)) != "kaiwu "+b.Version {
		return fmt.Errorf("its version is %q", says)
	}
	return err
}

// sameContent is false if either file cannot be read.
func sameContent(path, otherPath string) bool {
	content, err := os.ReadFile(path)
	other, otherErr := os.ReadFile(otherPath)
	return err == nil && otherErr == nil && bytes.Equal(content, other)
}
