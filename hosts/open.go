package hosts

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
	"time"

	"kaiwu/hosts/console"
	"kaiwu/hosts/relay"
	"kaiwu/hosts/tmux"
	"kaiwu/hosts/zellij"
	"kaiwu/internal/daemon"
	"kaiwu/internal/process"
	"kaiwu/internal/socket"
)

const (
	defaultCols, defaultRows = 120, 36
	openWait                 = 30 * time.Second
)

// Open starts a host with a relay in it. The relay gives up unless the Client starts a program within a minute.
func Open(ctx context.Context, spec Spec) (Terminal, *relay.Client, error) {
	if _, err := exec.LookPath(spec.Kaiwu); err != nil {
		return Terminal{}, nil, err
	}
	if spec.inUse(ctx) {
		return Terminal{}, nil, fmt.Errorf("a terminal is open for %s already", spec.Name)
	}
	ready, err := socket.Listen(spec.path("ready"))
	if err != nil {
		return Terminal{}, nil, err
	}
	defer func() { _ = ready.Close() }()
	up := awaitRelay(ready)

	// A zellij that does not start is as unusable as one that is too old.
	machine, failed := ThisMachine(ctx, spec.Kaiwu, spec.Env), map[string]error{}
	find := machine.Find
	machine.Find = func(source Source) (string, error) {
		path, err := find(source)
		return path, cmp.Or(err, failed[path])
	}
	for {
		choice, err := machine.Choose(spec.Want)
		if err != nil {
			return Terminal{}, nil, err
		}
		terminal, client, err := spec.start(ctx, choice, up)
		if err == nil || choice.Kind != Zellij || ctx.Err() != nil {
			return terminal, client, err
		}
		failed[choice.Program] = err
	}
}

// path names one of the terminal's sockets.
func (s Spec) path(kind string) string {
	sum := sha256.Sum256([]byte(s.Name))
	return filepath.Join(socket.Dir(s.SocketDir), hex.EncodeToString(sum[:8])+"."+kind)
}

// inUse reports whether a relay still runs under the name.
func (s Spec) inUse(ctx context.Context) bool {
	conn, err := socket.Dial(ctx, relay.Presence(s.path("relay")))
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}

// relayUp is a relay's word that it serves.
type relayUp struct {
	ready       chan struct{}
	pid, parent int // set once ready has closed
}

func awaitRelay(listener net.Listener) *relayUp {
	up := &relayUp{ready: make(chan struct{})}
	go func() {
		if conn, err := listener.Accept(); err == nil {
			_, _ = fmt.Fscanln(conn, &up.pid, &up.parent)
			_ = conn.Close()
			close(up.ready)
		}
	}()
	return up
}

func (up *relayUp) processes() (own, parent process.ID) {
	return process.Identify(up.pid), process.Identify(up.parent)
}

func (s Spec) start(ctx context.Context, choice Choice, up *relayUp) (_ Terminal, client *relay.Client, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, openWait, errors.New("the terminal host did not start in time"))
	defer cancel()
	t := Terminal{Kind: choice.Kind, Socket: s.path("relay"), WhyNotZellij: choice.WhyNotZellij}
	cols, rows, hint := cmp.Or(s.Cols, defaultCols), cmp.Or(s.Rows, defaultRows), cmp.Or(s.DetachHint, DetachKey)
	bare := relay.Options{Socket: t.Socket, Ready: s.path("ready")}
	withStatus := bare
	withStatus.Status = relay.Status{Title: s.Title, Hint: hint, KeepCursor: choice.Kind == Zellij}
	// zellij and the console pass colours on unchanged, so true colour is offered only to a caller who has it.
	env := append(process.Only(s.Env, "COLORTERM"), "TERM=xterm-256color")

	switch choice.Kind {
	case Tmux:
		t.Tmux, err = tmux.Start(ctx, tmux.Options{
			Executable: choice.Program, Socket: s.path("tmux"), ConfigFile: filepath.Join(s.ConfigDir, filepath.Base(s.path("tmux.conf"))),
			Command: append([]string{s.Kaiwu, "relay"}, bare.Args()...), Ready: up.ready,
			Env: s.Env, Cols: cols, Rows: rows, Title: s.Title, Hint: hint,
		})
	case Zellij:
		t.Zellij, err = zellij.Start(ctx, zellij.Options{
			Executable: choice.Program, Dir: s.path("z"),
			Command: append([]string{s.Kaiwu, "relay"}, withStatus.Args()...), Ready: up.ready, Processes: up.processes,
			Env: env, Cols: cols, Rows: rows + 1, Title: s.Title,
		})
	default:
		t.Console, err = console.Start(ctx, console.Options{
			Kaiwu: s.Kaiwu, Socket: s.path("view"), Relay: withStatus, Ready: up.ready,
			Env: env, Cols: cols, Rows: rows + 1,
		})
	}
	if err == nil {
		client, err = t.Dial(ctx)
	}
	if err != nil {
		return Terminal{}, nil, errors.Join(err, t.Close(context.WithoutCancel(ctx)))
	}
	// Now, before the relay has started its program.
	daemon.GiveScope(ctx, "terminal", t.Relay(), cmp.Or(t.Tmux.Process, t.Zellij.Process))
	return t, client, nil
}
