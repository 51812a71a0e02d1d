//go:build !windows

package tmux

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"kaiwu/hosts/relay"
	"kaiwu/internal/process"
	"kaiwu/internal/socket"
)

// Start starts a server, and returns when its command is ready. After an error the Server is still to be closed.
func Start(ctx context.Context, options Options) (Server, error) {
	if err := os.MkdirAll(filepath.Dir(options.ConfigFile), 0o700); err != nil {
		return Server{}, err
	}
	defer func() { _ = os.Remove(options.ConfigFile) }()
	if err := os.WriteFile(options.ConfigFile, []byte(config(runtime.GOOS)), 0o600); err != nil {
		return Server{}, err
	}
	if err := socket.Remove(options.Socket); err != nil {
		return Server{}, err
	}
	server := Server{Executable: options.Executable, Socket: options.Socket}
	err := server.start(ctx, options)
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
	// tmux needs the locale where the system has neither C.UTF-8 nor en_US.UTF-8.
	cmd.Dir, cmd.Env, cmd.WaitDelay = "/", process.Locale(options.Env), relay.ServerGrace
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
	defer context.AfterFunc(ctx, func() { time.AfterFunc(relay.ServerGrace, func() { _ = output.Close() }) })()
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
	relay.EndWithServer(ctx, s.Pane, s.Process)
	return socket.Remove(s.Socket)
}
