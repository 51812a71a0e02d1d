// Demo runs a command as a scratch user whose Claude Code talks to a scripted model,
// so that Kaiwu can be tried with no account:
//
//	go run ./internal/testing/claudetest/demo kaiwu claude
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"kaiwu/internal/testing/claudetest"
)

const advice = `This is the real Claude Code on a scripted model. Nothing leaves this machine.
Start a session in %s, trust the folder, and type in the app and in the terminal:
  anything     a streamed reply
  run          a permission request
  ask          a question
  slow         a long turn, to steer or interrupt
From another terminal: KAIWU_HOME=%s %s ls
Everything is removed when %s ends.
`

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: demo COMMAND [ARGS...]")
		os.Exit(2)
	}
	err := run(os.Args[1], os.Args[2:])
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(exit.ExitCode())
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(program string, args []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	root, err := claudetest.ModuleRoot()
	if err != nil {
		return err
	}
	kaiwu, err := exec.LookPath(filepath.Join(root, "bin", "kaiwu"))
	if err != nil {
		return fmt.Errorf("build Kaiwu first, as `make demo` does: %w", err)
	}
	sandbox, err := claudetest.NewSandbox(claudetest.NewModelWith(improvise))
	if err != nil {
		return err
	}
	sandbox.Program = kaiwu
	defer func() {
		if err := errors.Join(sandbox.StopKaiwu(), sandbox.Remove()); err != nil {
			fmt.Fprintln(os.Stderr, "demo: cleaning up:", err)
		}
	}()
	joinDesktop(sandbox)
	if err := furnish(sandbox); err != nil {
		return err
	}

	fmt.Printf(advice, sandbox.Project, sandbox.KaiwuHome().Data, kaiwu, filepath.Base(program))
	command := sandbox.Command(ctx, locate(program, filepath.Dir(kaiwu)), args...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	command.WaitDelay = 5 * time.Second
	if err := command.Run(); ctx.Err() == nil {
		return err
	}
	return nil
}

// locate finds a program in bin or from the working folder, which the command will not run in.
func locate(program, bin string) string {
	if strings.ContainsRune(program, filepath.Separator) {
		if absolute, err := filepath.Abs(program); err == nil {
			return absolute
		}
	}
	if built, err := exec.LookPath(filepath.Join(bin, program)); err == nil {
		return built
	}
	return program
}

// joinDesktop passes on the variables for the display, the session bus, the terminal and the language.
func joinDesktop(sandbox *claudetest.Sandbox) {
	if home, err := os.UserHomeDir(); err == nil {
		sandbox.Setenv("XAUTHORITY", filepath.Join(home, ".Xauthority"))
	}
	for _, name := range []string{
		"DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "XDG_CURRENT_DESKTOP", "XDG_SESSION_TYPE",
		"XMODIFIERS", "DBUS_SESSION_BUS_ADDRESS", "TERM", "COLORTERM", "TERMINAL", "TERMINFO",
		"LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "LC_MESSAGES",
	} {
		if value := os.Getenv(name); value != "" {
			sandbox.Setenv(name, value)
		}
	}
}

type claudeSettings struct {
	Env         map[string]string `json:"env"`
	Permissions struct {
		Ask []string `json:"ask"`
	} `json:"permissions"`
}

// furnish writes the settings and the sample project.
func furnish(sandbox *claudetest.Sandbox) error {
	sandbox.Setenv("PATH", filepath.Dir(sandbox.Program)+string(os.PathListSeparator)+sandbox.Getenv("PATH"))

	// The desktop takes a session's environment from a login shell, so the way to the model
	// and to Claude is also written where no shell can change it.
	claude := claudeSettings{Env: map[string]string{}}
	for _, variable := range sandbox.Env() {
		name, value, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "ANTHROPIC_") || strings.Contains(name, "DISABLE_") {
			claude.Env[name] = value
		}
	}
	// In Claude's default mode the model would decide, and nobody would be asked.
	claude.Permissions.Ask = []string{"Bash"}
	claudeJSON, err := json.Marshal(claude)
	if err != nil {
		return err
	}
	kaiwuTOML := fmt.Sprintf("[claude]\nunified_terminal = true\npath = %q\n", filepath.Join(sandbox.Bin, "claude"))

	for path, content := range map[string]string{
		sandbox.ClaudeSettingsFile():                string(claudeJSON),
		sandbox.KaiwuHome().SettingsFile():          kaiwuTOML,
		filepath.Join(sandbox.Project, "README.md"): "# Greeter\n\nA sample project for trying Kaiwu.\n",
		filepath.Join(sandbox.Project, "greet.sh"):  "echo \"Hello, ${1:-world}! 你好！\"\n",
	} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			return err
		}
	}
	return nil
}
