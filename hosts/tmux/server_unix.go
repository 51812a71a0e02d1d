//go:build !windows

package tmux

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"kaiwu/hosts/process"
)

const (
	// paneGrace is more than a relay takes to end a program that resists.
	paneGrace = 8 * time.Second
	// serverGrace lets the server see its attached terminals off.
	serverGrace = time.Second
)

// Start starts a server, and returns when its command is ready.
func Start(ctx context.Context, options Options) (Server, error) {
	executable, err := find(ctx, options.Env)
	if err != nil {
		return Server{}, err
	}
	if _, err := exec.LookPath(options.Command[0]); err != nil {
		return Server{}, err
	}
	if err := os.MkdirAll(filepath.Dir(options.ConfigFile), 0o700); err != nil {
		return Server{}, err
	}
	defer func() { _ = os.Remove(options.ConfigFile) }()
	if err := os.WriteFile(options.ConfigFile, []byte(config()), 0o600); err != nil {
		return Server{}, err
	}
	server := Server{Executable: executable, Socket: options.Socket}
	err = server.start(ctx, options)
	if err != nil && server.Process.PID != 0 {
		err = errors.Join(err, server.Close(ctx))
	}
	return server, err
}

func (s *Server) start(ctx context.Context, options Options) error {
	args := append([]string{"-u", "-f", options.ConfigFile, "-S", s.Socket}, commandLine(
		append([]string{
			"new-session", "-d", "-s", "kaiwu", "-n", "kaiwu", "-P", "-F", "#{pid} #{pane_pid}",
			"-x", strconv.Itoa(options.Cols), "-y", strconv.Itoa(options.Rows), "--",
		}, options.Command...),
		[]string{"set", "-g", "--", "@title", statusText(options.Title)},
		[]string{"set", "-g", "--", "@hint", statusText(options.Hint)},
		// Nobody signals this. It returns if the server ends, which tells us that the command has failed.
		[]string{"wait-for", "end"},
	)...)
	client, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	cmd := exec.CommandContext(client, s.Executable, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = "/", locale(options.Env), serverGrace
	process.Detach(cmd)
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	output, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	// Even when ctx ends, the server gets a moment to say who it is, so that it can be closed.
	defer context.AfterFunc(ctx, func() { time.AfterFunc(serverGrace, func() { _ = output.Close() }) })()
	var serverPID, panePID int
	_, unnamed := fmt.Fscanln(output, &serverPID, &panePID)
	s.Process, s.Pane = process.Identify(serverPID), process.Identify(panePID)
	s.Process.PID = serverPID // also if it has ended already

	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(ended)
	}()
	select {
	case <-options.Ready:
		err = unnamed
	case <-ctx.Done():
		err = context.Cause(ctx)
	case <-ended:
		if unnamed != nil {
			return fmt.Errorf("tmux did not start: %s", bytes.TrimSpace(complaint.Bytes()))
		}
		return fmt.Errorf("%s ended as soon as tmux had started it", options.Command[0])
	}
	cancel()
	return err
}

// Close ends the command and the server, and removes the socket. When ctx ends, it kills instead of waiting.
func (s Server) Close(ctx context.Context) error {
	s.Process.Signal(syscall.SIGCONT)
	s.Pane.Signal(syscall.SIGTERM, syscall.SIGCONT)
	process.Await(ctx, paneGrace, s.Pane)
	if !process.Await(ctx, serverGrace, s.Process) || s.Pane.Alive() {
		rest := []process.ID{s.Process, s.Pane}
		for _, parent := range rest[:2] {
			if parent.Alive() {
				rest = append(rest, process.Descendants(parent.PID)...)
			}
		}
		process.EndAll(serverGrace, func() []process.ID { return slices.Clone(rest) })
	}
	if err := os.Remove(s.Socket); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// find returns the tmux on env's PATH, if it is new enough.
func find(ctx context.Context, env []string) (string, error) {
	for _, dir := range filepath.SplitList(lookUp(env, "PATH")) {
		if !filepath.IsAbs(dir) {
			continue
		}
		executable, err := exec.LookPath(filepath.Join(dir, "tmux"))
		if err != nil {
			continue
		}
		cmd := exec.CommandContext(ctx, executable, "-V")
		cmd.Env = locale(env)
		version, err := cmd.CombinedOutput()
		if err != nil {
			return "", fmt.Errorf("%s -V: %w: %s", executable, err, bytes.TrimSpace(version))
		}
		// Builds from source have other kinds of name, and are taken to be new.
		var major, minor int
		if _, err := fmt.Sscanf(string(version), "tmux %d.%d", &major, &minor); err == nil && major*100+minor < 302 {
			return "", fmt.Errorf("%w: %s is %s", ErrTooOld, executable, bytes.TrimSpace(version))
		}
		return executable, nil
	}
	return "", ErrMissing
}

// locale is all the environment that tmux gets. It needs this where the system has neither C.UTF-8 nor en_US.UTF-8.
func locale(env []string) []string {
	kept := []string{}
	for _, name := range []string{"LANG", "LC_CTYPE", "LC_ALL", "LOCALE_ARCHIVE"} {
		if value := lookUp(env, name); value != "" {
			kept = append(kept, name+"="+value)
		}
	}
	return kept
}

func lookUp(env []string, name string) string {
	for _, variable := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}
