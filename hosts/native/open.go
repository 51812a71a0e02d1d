package native

import (
	"errors"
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

// AutomationError means that macOS does not let Kaiwu control a terminal app.
type AutomationError struct{ App string }

func (e *AutomationError) Error() string { return "macOS does not let Kaiwu control " + e.App }

// automationRefused is how osascript ends its complaint about errAEEventNotPermitted, in any language.
const automationRefused = "(-1743)"

// OpenTerminal runs job in a new terminal window, which outlives the caller. On macOS it may wait for the user to allow that.
func (d Desktop) OpenTerminal(choice TerminalChoice, job Job) error {
	app, how, err := d.opening(choice, job)
	if err != nil {
		return err
	}
	return how.open(app, process.Setenv(d.Env, job.Env...))
}

func (o opening) open(app string, env []string) (err error) {
	if o.script != "" {
		script, unwritten := writeScript(o.script)
		defer func() {
			if err != nil {
				_ = os.Remove(script)
			}
		}()
		if unwritten != nil {
			return unwritten
		}
		o.argv = append(slices.Clip(o.argv), script)
	}
	if o.kind == getsConsole {
		return process.StartInConsole(o.argv, env)
	}
	command := exec.Command(o.argv[0], o.argv[1:]...) //nolint:noctx // it outlives this call
	command.Env = env
	process.Detach(command)
	if o.kind == asksApp {
		return ask(app, command)
	}
	return watchStart(app, command)
}

func writeScript(script string) (path string, err error) {
	file, err := os.CreateTemp("", "kaiwu-*.sh")
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(script)
	return file.Name(), errors.Join(err, file.Chmod(0o700), file.Close())
}

func ask(app string, command *exec.Cmd) error {
	output, err := command.CombinedOutput()
	switch complaint := strings.TrimSpace(string(output)); {
	case err == nil:
		return nil
	case strings.HasSuffix(complaint, automationRefused):
		return &AutomationError{App: app}
	case complaint != "":
		return fmt.Errorf("%s: %s", app, complaint)
	}
	return fmt.Errorf("%s: %w", app, err)
}

func watchStart(app string, command *exec.Cmd) error {
	if err := command.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- command.Wait() }()
	select {
	case err := <-ended:
		if err != nil {
			return fmt.Errorf("%s: %w", app, err)
		}
	case <-time.After(failureWindow):
	}
	return nil
}
