package hosts

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"kaiwu/internal/process"
)

// BundledDir lies beside the kaiwu executable, and holds bin/zellij and its libraries.
const BundledDir = "bundled"

const versionWait = 10 * time.Second

// TooOldError is a host's program that is older than Kaiwu can use.
type TooOldError struct {
	Kind                  Kind
	Path, Version, Needed string
}

func (e *TooOldError) Error() string {
	return fmt.Sprintf("%s is %s, and %s or newer is needed", e.Path, e.Version, e.Needed)
}

// ThisMachine looks beside the kaiwu executable, and on the PATH in env.
func ThisMachine(ctx context.Context, kaiwu string, env []string) Machine {
	return Machine{System: runtime.GOOS, Architecture: runtime.GOARCH, Find: func(source Source) (string, error) {
		kind, major, minor := Zellij, 0, 43
		if source == SystemTmux {
			kind, major, minor = Tmux, 3, 2
		}
		path := locate(source, kind, kaiwu, env)
		if path == "" {
			return "", nil
		}
		return path, checkVersion(ctx, kind, path, env, major, minor)
	}}
}

func locate(source Source, kind Kind, kaiwu string, env []string) string {
	if source != BundledZellij {
		path, _ := process.LookPath(string(kind), env)
		return path
	}
	installed, err := filepath.EvalSymlinks(kaiwu)
	path := filepath.Join(filepath.Dir(installed), BundledDir, "bin", "zellij")
	if _, missing := os.Stat(path); err != nil || missing != nil {
		return ""
	}
	return path
}

func checkVersion(ctx context.Context, kind Kind, path string, env []string, neededMajor, neededMinor int) error {
	ctx, cancel := context.WithTimeout(ctx, versionWait)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, "-V")
	cmd.Env, cmd.WaitDelay = process.Locale(env), time.Second
	output, err := cmd.CombinedOutput()
	if output = bytes.TrimSpace(output); err != nil {
		return fmt.Errorf("%s -V: %w: %s", path, err, output)
	}
	// Builds from source have other kinds of name, and are taken to be new.
	var major, minor int
	if _, err := fmt.Sscanf(string(output), string(kind)+" %d.%d", &major, &minor); err == nil && major*100+minor < neededMajor*100+neededMinor {
		return &TooOldError{Kind: kind, Path: path, Version: string(output), Needed: fmt.Sprintf("%d.%d", neededMajor, neededMinor)}
	}
	return nil
}
