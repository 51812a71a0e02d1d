package console

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"

	"kaiwu/hosts/grid"
	"kaiwu/hosts/relay"
	"kaiwu/internal/daemon"
	"kaiwu/internal/process"
	"kaiwu/internal/pty"
	"kaiwu/internal/socket"
)

// firstShellSize holds until somebody attaches.
var firstShellSize = size{Cols: 80, Rows: 24}

// Shell is a console for a user's own shell. Only people type there, so it has no relay, no status line, and one reserved key, to detach.
// All that there is to know of it is its socket: it runs as long as that answers.
type Shell struct {
	// Kaiwu is the executable that has the console role.
	Kaiwu, Socket string
}

// Running reports whether the shell runs.
func (s Shell) Running(ctx context.Context) bool {
	conn, err := socket.Dial(ctx, s.Socket)
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}

// Start runs a program, and returns once terminals can attach to it.
func (s Shell) Start(ctx context.Context, program relay.Program) error {
	cmd := exec.Command(s.Kaiwu, append([]string{"console", "shell", s.Socket, program.Dir}, program.Argv...)...) //nolint:noctx // it outlives this call
	var complaint bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stderr = string(os.PathSeparator), program.Env, &complaint
	process.Detach(cmd)
	serving, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = cmd.Process.Kill() })()
	var shell int
	if _, err := fmt.Fscanln(serving, &shell); err != nil {
		_ = cmd.Wait() // it has said why
		return errors.New(strings.TrimSpace(strings.TrimPrefix(complaint.String(), complaintPrefix)))
	}
	go func() { _ = cmd.Wait() }()
	daemon.GiveScope(ctx, "shell", process.Identify(cmd.Process.Pid), process.Identify(shell))
	return nil
}

// Attach returns the command that attaches.
func (s Shell) Attach() []string { return []string{s.Kaiwu, "console", "join", s.Socket} }

// Close hangs up on the shell, if it runs, and returns when it has ended.
func (s Shell) Close(ctx context.Context) error {
	conn, err := socket.Dial(ctx, s.Socket)
	if err != nil {
		return socket.Remove(s.Socket)
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if _, err := fmt.Fprintln(conn, `{"end":true}`); err == nil {
		_, _ = io.Copy(io.Discard, conn) // the connection lasts as long as the process
	}
	return errors.Join(ctx.Err(), socket.Remove(s.Socket))
}

// serveShell is the life of a Shell's process. It prints the program's process id once it serves.
func serveShell(path, dir string, argv []string) error {
	ctx, end := signal.NotifyContext(context.Background(), syscall.SIGHUP, syscall.SIGTERM, os.Interrupt)
	defer end()
	if _, err := os.Stat(dir); err != nil { // a failed start would blame the shell
		return err
	}
	listener, err := relay.Listen(path)
	if err != nil {
		return err
	}
	defer func() { _ = socket.Remove(path) }()
	_ = socket.Keep(path) // without a spare it works until the socket is deleted

	program := exec.Command(argv[0], argv[1:]...) //nolint:noctx // it ends with its terminal
	program.Dir, program.Env = dir, relay.InOwnTerminal(os.Environ())
	self, _ := os.Executable() // if it is needed, the start says that it is missing
	terminal, err := pty.Start(program, self, firstShellSize.Cols, firstShellSize.Rows)
	if err != nil {
		return err
	}
	shared := newScreen(firstShellSize, retelling{grid.NewDisplay(firstShellSize.Cols, firstShellSize.Rows)})
	shared.end = end
	go shared.admit(listener)
	go func() { _, _ = io.Copy(terminal, shared) }()
	go func() {
		defer end()
		_, _ = io.Copy(shared, terminal)
	}()
	fmt.Println(program.Process.Pid)
	for ctx.Err() == nil {
		select {
		case <-shared.Resized():
			terminal.Resize(shared.Size())
		case <-ctx.Done():
		}
	}
	_ = listener.Close()
	terminal.Close()
	shared.dismiss()
	return nil
}

// retelling gives each terminal that attaches what has scrolled away, before the screen.
type retelling struct{ *grid.Display }

func (r retelling) Write(output []byte) (int, error) {
	defer r.TakeAnswers() // the attached terminals answer for themselves
	return r.Display.Write(output)
}

func (r retelling) Modes(terminalRows int) string {
	return "\r" + r.Retell() + r.Display.Modes(terminalRows-1)
}
