// Package hosts keeps a relay alive in a terminal of its own, and attaches people to it.
package hosts

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"kaiwu/hosts/relay"
	"kaiwu/hosts/socket"
	"kaiwu/hosts/tmux"
)

// Kind names a host.
type Kind string

// The hosts. Auto picks one.
const (
	Auto    Kind = "auto"
	Tmux    Kind = "tmux"
	Zellij  Kind = "zellij"
	Console Kind = "console"
)

// DetachKey leaves an attached terminal, on every host.
const DetachKey = `Ctrl+\`

// Errors of Open.
var (
	ErrUnavailable = errors.New("this terminal host is not available")
	ErrTmuxMissing = tmux.ErrMissing
	ErrTmuxTooOld  = tmux.ErrTooOld
	ErrTmuxWindows = tmux.ErrWindows
)

const (
	defaultCols, defaultRows = 120, 36
	openWait                 = 30 * time.Second
	// longestSocketDir leaves room for our names within macOS's 104 bytes for a socket's path.
	longestSocketDir = 80
)

// Spec describes the terminal to open.
type Spec struct {
	Want Kind
	// Name is the session's id. One terminal can be open under a name.
	Name                 string
	SocketDir, ConfigDir string
	// Kaiwu is the executable that has the relay role.
	Kaiwu string
	// Env is the caller's environment. Only its PATH and locale are looked at.
	Env []string
	// Cols and Rows are the program's size until somebody attaches; 0 gives the default.
	Cols, Rows int
	// Title and DetachHint are plain text for the status line.
	Title, DetachHint string
}

// Terminal is the handle of an open terminal. It can be stored as JSON and used by another process.
type Terminal struct {
	Kind Kind `json:"kind"`
	// Socket is the relay's.
	Socket string      `json:"socket"`
	Tmux   tmux.Server `json:"tmux,omitzero"`
}

// Command attaches the terminal that it is run in.
type Command struct {
	Argv []string
	// Env is added to the user's environment, and the names in Unset are removed from it.
	Env, Unset []string
}

// Open starts a host with a relay in it. The relay gives up unless the Client starts a program within a minute.
func Open(ctx context.Context, spec Spec) (Terminal, *relay.Client, error) {
	if want := cmp.Or(spec.Want, Auto); want != Auto && want != Tmux {
		return Terminal{}, nil, fmt.Errorf("%w: %s", ErrUnavailable, want)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, openWait, errors.New("the terminal host did not start in time"))
	defer cancel()
	sum := sha256.Sum256([]byte(spec.Name))
	name, dir := hex.EncodeToString(sum[:8]), spec.SocketDir
	if len(dir) > longestSocketDir {
		dir = socket.Dir(dir)
	}
	base := filepath.Join(dir, name)
	terminal := Terminal{Kind: Tmux, Socket: base + ".relay"}

	listener, err := socket.Listen(base + ".ready")
	if err != nil {
		return Terminal{}, nil, err
	}
	defer func() { _ = listener.Close() }()
	ready := make(chan struct{})
	go func() {
		if conn, err := listener.Accept(); err == nil {
			_ = conn.Close()
			close(ready)
		}
	}()
	terminal.Tmux, err = tmux.Start(ctx, tmux.Options{
		Socket:     base + ".tmux",
		ConfigFile: filepath.Join(spec.ConfigDir, name+".tmux.conf"),
		Command:    append([]string{spec.Kaiwu, "relay"}, relay.Args(terminal.Socket, base+".ready")...),
		Ready:      ready,
		Env:        spec.Env,
		Cols:       cmp.Or(spec.Cols, defaultCols),
		Rows:       cmp.Or(spec.Rows, defaultRows),
		Title:      spec.Title,
		Hint:       cmp.Or(spec.DetachHint, DetachKey),
	})
	if err != nil {
		return Terminal{}, nil, err
	}
	client, err := terminal.Dial(ctx)
	if err != nil {
		return Terminal{}, nil, errors.Join(err, terminal.Close(context.WithoutCancel(ctx)))
	}
	return terminal, client, nil
}

// Dial connects to the relay, in place of any earlier Client.
func (t Terminal) Dial(ctx context.Context) (*relay.Client, error) { return relay.Dial(ctx, t.Socket) }

// Attach returns the command that joins the terminal. It ends on DetachKey, or when the program does.
// Ctrl+Z suspends its whole process group, as it would any job.
func (t Terminal) Attach() Command {
	argv, env := t.Tmux.Attach()
	return Command{Argv: argv, Env: env, Unset: []string{"TMUX", "TMUX_PANE"}}
}

// Close ends whatever still runs in the terminal, and removes its sockets. When ctx ends, it kills instead of waiting.
func (t Terminal) Close(ctx context.Context) error {
	if err := t.Tmux.Close(ctx); err != nil {
		return err
	}
	if err := os.Remove(t.Socket); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
