// Package hosts keeps a relay alive in a terminal of its own, and attaches people to it.
package hosts

import (
	"cmp"
	"context"
	"errors"

	"kaiwu/hosts/console"
	"kaiwu/hosts/relay"
	"kaiwu/hosts/tmux"
	"kaiwu/hosts/zellij"
	"kaiwu/internal/process"
	"kaiwu/internal/socket"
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

// Spec describes the terminal to open.
type Spec struct {
	Want Kind
	// Name is the session's id. One terminal can be open under a name.
	Name                 string
	SocketDir, ConfigDir string
	// Kaiwu is the executable that has the relay and console roles.
	Kaiwu string
	// Env is the caller's environment. Only its PATH, locale and COLORTERM are looked at.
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
	Socket string `json:"socket"`
	// The one that Kind names is set.
	Tmux    tmux.Server    `json:"tmux,omitzero"`
	Zellij  zellij.Server  `json:"zellij,omitzero"`
	Console console.Server `json:"console,omitzero"`
	// WhyNotZellij is set by Open if zellij was asked for and Kind is another.
	WhyNotZellij error `json:"-"`
}

// Command attaches the terminal that it is run in.
type Command struct {
	Argv []string
	// Env is added to the user's environment, and the names in Unset are removed from it.
	Env, Unset []string
}

// Relay returns the relay's process, which lives as long as the program does.
func (t Terminal) Relay() process.ID { return cmp.Or(t.Tmux.Pane, t.Zellij.Pane, t.Console.Process) }

// Dial connects to the relay, in place of any earlier Client. From then on the terminal's sockets outlast being deleted.
func (t Terminal) Dial(ctx context.Context) (*relay.Client, error) {
	t.mendSockets(ctx)
	return relay.Dial(ctx, t.Socket)
}

// Attach returns the command that joins the terminal. It ends on DetachKey, or when the program does.
// On tmux and the console Ctrl+Z suspends its whole process group, as it would any job.
func (t Terminal) Attach() (command Command) {
	t.mendSockets(context.Background())
	switch t.Kind {
	case Tmux:
		command.Argv, command.Env = t.Tmux.Attach()
		command.Unset = []string{"TMUX", "TMUX_PANE"}
	case Zellij:
		command.Argv, command.Env = t.Zellij.Attach()
		command.Unset = []string{"ZELLIJ", "ZELLIJ_SESSION_NAME", "ZELLIJ_PANE_ID"}
	default:
		command.Argv = t.Console.Attach()
	}
	return command
}

// Close ends whatever still runs in the terminal, and removes its sockets. When ctx ends, it kills instead of waiting.
func (t Terminal) Close(ctx context.Context) (err error) {
	switch t.Kind {
	case Tmux:
		err = t.Tmux.Close(ctx)
	case Zellij:
		err = t.Zellij.Close(ctx)
	case Console:
		err = t.Console.Close(ctx)
	}
	if err != nil || t.Socket == "" {
		return err
	}
	return errors.Join(socket.Remove(t.Socket), socket.Remove(relay.Presence(t.Socket)))
}
