package relay

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"kaiwu/hosts/socket"
)

// Args returns the arguments for Main. The relay listens at path, and then connects to ready to say so.
func Args(path, ready string) []string { return []string{"-socket", path, "-ready", ready} }

// Main is the relay's process, on the terminal of its standard input and output. It returns the exit status.
func Main(args []string) int {
	flags := flag.NewFlagSet("kaiwu relay", flag.ContinueOnError)
	path := flags.String("socket", "", "the socket to serve")
	ready := flags.String("ready", "", "a socket to connect to once serving")
	startWait := flags.Duration("start-wait", time.Minute, "how long to wait for a program")
	if flags.Parse(args) != nil {
		return 2
	}
	if *path == "" || flags.NArg() > 0 {
		fmt.Fprintln(os.Stderr, "kaiwu relay: Kaiwu starts this by itself; to start a session, run `kaiwu claude`")
		return 2
	}
	if err := run(*path, *ready, *startWait); err != nil {
		fmt.Fprintln(os.Stderr, "kaiwu relay:", err)
		return 1
	}
	return 0
}

func run(path, ready string, startWait time.Duration) error {
	ctx, cancel := signal.NotifyContext(context.Background(), syscall.SIGHUP, syscall.SIGTERM, os.Interrupt)
	defer cancel()
	terminal, restore, err := ownTerminal()
	if err != nil {
		return err
	}
	defer restore()
	listener, err := socket.Listen(path)
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	if ready != "" {
		conn, err := socket.Dial(ctx, ready)
		if err != nil {
			return err
		}
		_ = conn.Close()
	}
	return Serve(ctx, listener, terminal, startWait)
}
