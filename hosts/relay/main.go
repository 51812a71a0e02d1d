package relay

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"kaiwu/hosts/tty"
	"kaiwu/internal/socket"
)

// Options are the flags of a relay's process.
type Options struct {
	// Socket is where it listens. Then it connects to Ready, and writes its process id and its parent's.
	Socket, Ready string
	// Status, unless empty, takes the terminal's last row, for a host that has no status line of its own.
	Status    Status
	startWait time.Duration
}

// Args returns the options as flags.
func (o Options) Args() []string {
	args := []string{"-socket", o.Socket, "-ready", o.Ready}
	if o.Status != (Status{}) {
		args = append(args, "-title="+plain(o.Status.Title), "-hint="+plain(o.Status.Hint), fmt.Sprint("-keep-cursor=", o.Status.KeepCursor))
	}
	return args
}

// Parse reads Args, and any further flags that are defined. It has said why when it returns false.
func (o *Options) Parse(flags *flag.FlagSet, args []string) bool {
	flags.StringVar(&o.Socket, "socket", "", "the socket to serve")
	flags.StringVar(&o.Ready, "ready", "", "a socket to connect to once serving")
	flags.StringVar(&o.Status.Title, "title", "", "the left of a status line")
	flags.StringVar(&o.Status.Hint, "hint", "", "the right of a status line")
	flags.BoolVar(&o.Status.KeepCursor, "keep-cursor", false, "with a status line, never hide the cursor")
	flags.DurationVar(&o.startWait, "start-wait", time.Minute, "how long to wait for a program")
	if flags.Parse(args) != nil {
		return false
	}
	if o.Socket == "" || flags.NArg() > 0 {
		fmt.Fprintln(os.Stderr, flags.Name()+": Kaiwu starts this by itself; to start a session, run `kaiwu claude`")
		return false
	}
	return true
}

// Main is the relay's process, on the terminal of its standard input and output. It returns the exit status.
func Main(args []string) int {
	if asked, err := runHelper(args); asked {
		return exitStatus(err)
	}
	var options Options
	if !options.Parse(flag.NewFlagSet("kaiwu relay", flag.ContinueOnError), args) {
		return 2
	}
	terminal, err := tty.Open()
	if err == nil {
		err = options.Run(terminal)
		terminal.Restore()
	}
	return exitStatus(err)
}

func exitStatus(err error) int {
	if err != nil {
		fmt.Fprintln(os.Stderr, "kaiwu relay:", err)
		return 1
	}
	return 0
}

// Presence names a socket that answers while the relay at path runs. Connecting to path itself would drop an older relay's client.
func Presence(path string) string { return path + ".up" }

// Run is the life of a relay's process, on any terminal.
func (o Options) Run(terminal Terminal) error {
	ctx, cancel := signal.NotifyContext(context.Background(), syscall.SIGHUP, syscall.SIGTERM, os.Interrupt)
	defer cancel()
	listener, err := Listen(o.Socket)
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	presence, err := Listen(Presence(o.Socket))
	if err != nil {
		return err
	}
	defer func() { _ = presence.Close() }()
	go func() {
		for conn, err := presence.Accept(); err == nil; conn, err = presence.Accept() {
			_ = conn.Close()
		}
	}()
	if o.Status != (Status{}) {
		terminal = withStatus(ctx, terminal, o.Status)
	}
	if o.Ready != "" {
		conn, err := socket.Dial(ctx, o.Ready)
		if err != nil {
			return err
		}
		_, _ = fmt.Fprintln(conn, os.Getpid(), os.Getppid())
		_ = conn.Close()
	}
	return Serve(ctx, listener, terminal, o.startWait)
}
