package claudetest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"kaiwu/engine/api"
	"kaiwu/engine/client"
	"kaiwu/engine/homedir"
	"kaiwu/hosts"
	"kaiwu/internal/socket"
)

// Sandbox is a scratch user: a home, a project folder and a clean environment that leads Claude to a Model.
type Sandbox struct {
	Root    string
	Home    string
	Project string
	// Bin is first on the PATH. Except on Windows, it holds `claude`.
	Bin string
	// Program is the kaiwu executable.
	Program string
	Model   *Model

	env []string
}

// NewSandbox makes the folders. It takes over model; Remove closes it.
func NewSandbox(model *Model) (*Sandbox, error) {
	claude, err := FindClaude()
	if err != nil {
		return nil, err
	}
	// Short, because socket paths are limited; resolved, because Claude records trust by real path.
	root, err := os.MkdirTemp("", "kw")
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return nil, err
	}
	s := &Sandbox{
		Root: root, Home: filepath.Join(root, "home"), Project: filepath.Join(root, "project"),
		Bin: filepath.Join(root, "bin"), Model: model,
	}
	temp := filepath.Join(root, "tmp")
	s.env = []string{
		homedir.Variable + "=" + filepath.Join(root, "kaiwu"),
		"ANTHROPIC_BASE_URL=" + model.URL(),
		"ANTHROPIC_AUTH_TOKEN=made-up-token",
		"DISABLE_AUTOUPDATER=1",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
	}
	return s, errors.Join(
		os.MkdirAll(filepath.Join(s.Home, ".claude"), 0o700),
		os.Mkdir(s.Project, 0o700), os.Mkdir(s.Bin, 0o700), os.Mkdir(temp, 0o700),
		s.settleIn(claude, temp),
		os.WriteFile(s.claudeState(), []byte(`{"hasCompletedOnboarding":true}`), 0o600),
	)
}

func (s *Sandbox) claudeState() string { return filepath.Join(s.Home, ".claude.json") }

// ClaudeSettingsFile is the user's own settings for Claude.
func (s *Sandbox) ClaudeSettingsFile() string {
	return filepath.Join(s.Home, ".claude", "settings.json")
}

// ClaudeBindingsFile is the user's key bindings for Claude.
func (s *Sandbox) ClaudeBindingsFile() string {
	return filepath.Join(s.Home, ".claude", "keybindings.json")
}

// Env returns the environment that commands get.
func (s *Sandbox) Env() []string { return slices.Clone(s.env) }

// Getenv returns one variable of Env.
func (s *Sandbox) Getenv(name string) string {
	for _, variable := range s.env {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

// Setenv sets a variable for the commands that follow.
func (s *Sandbox) Setenv(name, value string) {
	s.Unsetenv(name)
	s.env = append(s.env, name+"="+value)
}

// Unsetenv removes a variable for the commands that follow.
func (s *Sandbox) Unsetenv(name string) {
	s.env = slices.DeleteFunc(s.env, func(variable string) bool { return strings.HasPrefix(variable, name+"=") })
}

// KaiwuHome is where Kaiwu keeps its files.
func (s *Sandbox) KaiwuHome() homedir.Home { return homedir.At(s.Getenv(homedir.Variable)) }

// Client reaches the engine. It starts none, since that one would get this process's environment.
func (s *Sandbox) Client() *client.Client { return &client.Client{Home: s.KaiwuHome()} }

// Command prepares a program to run in the project folder. Programs in Bin come first.
func (s *Sandbox) Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	if own, err := exec.LookPath(filepath.Join(s.Bin, program)); err == nil {
		program = own
	}
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Env = s.Project, s.Env()
	return command
}

// StopKaiwu stops every session and its shell, and then the engine.
func (s *Sandbox) StopKaiwu() error {
	sign := s.KaiwuHome().SocketDir()
	if !socket.AreFiles {
		sign = s.KaiwuHome().EngineLock()
	}
	if _, err := os.Stat(sign); err != nil {
		return nil //nolint:nilerr // no engine ever ran
	}
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	if err := s.startEngine(ctx); err != nil {
		return err
	}
	sessions, err := api.List.Call(ctx, s.Client(), api.None{})
	for _, session := range sessions {
		if session.State.Live() {
			_, stopErr := api.Stop.Call(ctx, s.Client(), api.Ref{Session: session.ID})
			err = errors.Join(err, stopErr)
		}
		err = errors.Join(err, hosts.ShellOf(session.ID, s.KaiwuHome().SocketDir(), s.Program).Close(ctx))
	}
	return errors.Join(err, s.Command(ctx, s.Program, "engine", "stop").Run())
}

// startEngine makes sure that an engine runs, the way any command does.
func (s *Sandbox) startEngine(ctx context.Context) error {
	if output, err := s.Command(ctx, s.Program, "ls").CombinedOutput(); err != nil {
		return fmt.Errorf("kaiwu ls: %w: %s", err, output)
	}
	return nil
}

// Remove kills what still runs in the sandbox and deletes its files.
func (s *Sandbox) Remove() error {
	for _, process := range s.Processes() {
		_ = process.Kill() // it may have just ended
	}
	until(Patience, func() bool { return len(s.Processes()) == 0 })
	s.Model.Close()
	return errors.Join(os.RemoveAll(s.KaiwuHome().SocketDir()), os.RemoveAll(s.Root))
}
