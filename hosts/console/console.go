// Package console is the host that needs no multiplexer: a relay in a detached process, and terminals
// that attach to it over a socket of its own.
package console

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strconv"

	"kaiwu/hosts/grid"
	"kaiwu/hosts/relay"
	"kaiwu/hosts/tty"
	"kaiwu/internal/process"
	"kaiwu/internal/socket"
)

// Options describe a console to start.
type Options struct {
	// Kaiwu is the executable that has the console role.
	Kaiwu string
	// Socket is where terminals attach.
	Socket string
	Relay  relay.Options
	// Ready closes once the relay is up.
	Ready <-chan struct{}
	// Env is the whole environment of the relay's process.
	Env []string
	// Cols and Rows are the size, status line included, until somebody attaches.
	Cols, Rows int
}

// Server is a started console, as data that can be stored.
type Server struct {
	Kaiwu   string     `json:"kaiwu"`
	Socket  string     `json:"socket"`
	Process process.ID `json:"process"`
}

// Start starts a console, and returns when its relay is ready.
func Start(ctx context.Context, options Options) (Server, error) {
	args := []string{"console", "serve", "-view", options.Socket, "-cols", strconv.Itoa(options.Cols), "-rows", strconv.Itoa(options.Rows)}
	cmd := exec.Command(options.Kaiwu, append(args, options.Relay.Args()...)...) //nolint:noctx // it outlives this call
	var complaint bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stderr = string(os.PathSeparator), options.Env, &complaint
	process.Detach(cmd)
	if err := cmd.Start(); err != nil {
		return Server{}, err
	}
	server := Server{Kaiwu: options.Kaiwu, Socket: options.Socket, Process: process.Identify(cmd.Process.Pid)}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	select {
	case <-options.Ready:
		return server, nil
	case <-ctx.Done():
		return server, context.Cause(ctx)
	case err := <-ended:
		return server, fmt.Errorf("%s ended as soon as it had started (%w) %s", options.Kaiwu, err, bytes.TrimSpace(complaint.Bytes()))
	}
}

// Attach returns the command that attaches.
func (s Server) Attach() []string { return []string{s.Kaiwu, "console", "attach", s.Socket} }

// Close ends the relay and removes the socket. When ctx ends, it kills instead of waiting.
func (s Server) Close(ctx context.Context) error {
	s.Process.End(ctx, relay.EndTime)
	return socket.Remove(s.Socket)
}

const complaintPrefix = "kaiwu console:"

// Main is the console role of the executable: the server, or a terminal that attaches. It returns the exit status.
func Main(args []string) int {
	var err error
	switch {
	case len(args) == 2 && args[0] == "attach":
		err = attach(args[1], tty.HasJobControl)
	case len(args) == 2 && args[0] == "join": // a shell has jobs of its own to suspend
		err = attach(args[1], false)
	case len(args) > 3 && args[0] == "shell":
		err = serveShell(args[1], args[2], args[3:])
	case len(args) > 0 && args[0] == "serve":
		flags := flag.NewFlagSet("kaiwu console", flag.ContinueOnError)
		view := flags.String("view", "", "the socket where terminals attach")
		cols, rows := flags.Int("cols", 80, "the first width"), flags.Int("rows", 24, "the first height")
		var options relay.Options
		if !options.Parse(flags, args[1:]) {
			return 2
		}
		err = serve(options, *view, size{Cols: *cols, Rows: *rows})
	default:
		fmt.Fprintln(os.Stderr, "kaiwu console: Kaiwu starts this by itself; to join a session, run `kaiwu attach`")
		return 2
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, complaintPrefix, err)
		return 1
	}
	return 0
}

func serve(options relay.Options, view string, first size) error {
	listener, err := relay.Listen(view)
	if err != nil {
		return err
	}
	shared := newScreen(first, grid.NewEmulator(first.Cols, first.Rows))
	go shared.admit(listener)
	err = options.Run(shared)
	_ = listener.Close()
	shared.dismiss()
	return err
}
