package native

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"kaiwu/internal/process"
)

// failureWindow is how long a terminal app is watched for an early failure. Most run until their window closes.
const failureWindow = 2 * time.Second

// ThisDesktop describes this computer. Programs are looked for on the PATH in env.
func ThisDesktop(env []string) Desktop {
	return Desktop{System: runtime.GOOS, Env: env, Find: func(name string) string { return find(name, env) }}
}

func find(name string, env []string) string {
	if !strings.HasSuffix(name, ".app") {
		program, _ := process.LookPath(name, env)
		return program
	}
	for _, folder := range []string{"/Applications", filepath.Join(process.Home(env), "Applications"), "/System/Applications/Utilities"} {
		if _, err := os.Stat(filepath.Join(folder, name)); err == nil {
			return filepath.Join(folder, name)
		}
	}
	return ""
}

// OpenTerminal runs job in a new terminal window, which outlives the caller.
func (d Desktop) OpenTerminal(choice TerminalChoice, job Job) error {
	argv, err := d.TerminalCommand(choice, job)
	if err != nil {
		return err
	}
	terminal := exec.Command(argv[0], argv[1:]...) //nolint:noctx // it outlives this call
	terminal.Env = slices.Concat(d.Env, job.Env)
	process.Detach(terminal)
	if err := terminal.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- terminal.Wait() }()
	select {
	case err := <-ended:
		if err != nil {
			return fmt.Errorf("%s: %w", filepath.Base(argv[0]), err)
		}
	case <-time.After(failureWindow):
	}
	return nil
}
