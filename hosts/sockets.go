package hosts

import (
	"cmp"
	"context"
	"path/filepath"
	"time"

	"kaiwu/hosts/relay"
	"kaiwu/internal/process"
	"kaiwu/internal/socket"
)

// renewalWait is how long a server gets to replace a deleted socket.
const renewalWait = 500 * time.Millisecond

// mendSockets brings deleted sockets back, from their spares or else from their servers, and keeps spares of them.
// What fails here shows when the socket is dialled.
func (t Terminal) mendSockets(ctx context.Context) {
	if t.Socket == "" {
		return
	}
	_ = socket.Restore(filepath.Dir(t.Socket))
	for path, server := range map[string]process.ID{t.Socket: t.Relay(), t.Console.Socket: t.Relay(), t.Tmux.Socket: t.Tmux.Process} {
		if path != "" && socket.Missing(path) && server.Alive() && socket.MakeDir(filepath.Dir(path)) == nil {
			relay.AskToRenew(server)
			awaitSocket(ctx, path)
		}
	}
	for _, path := range []string{t.Socket, relay.Presence(t.Socket), cmp.Or(t.Tmux.Socket, t.Zellij.Dir, t.Console.Socket)} {
		_ = socket.Keep(path)
	}
}

// awaitSocket polls, because nothing answers a signal.
func awaitSocket(ctx context.Context, path string) {
	for begun := time.Now(); socket.Missing(path) && ctx.Err() == nil && time.Since(begun) < renewalWait; {
		time.Sleep(renewalWait / 25)
	}
}
