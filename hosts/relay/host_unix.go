//go:build !windows

package relay

import (
	"context"
	"syscall"
	"time"

	"kaiwu/internal/process"
)

// ServerGrace lets a host's server see its attached terminals off.
const ServerGrace = time.Second

// EndWithServer ends a relay's process, and then the server that it ran in. When ctx ends, it kills instead of waiting.
func EndWithServer(ctx context.Context, relay, server process.ID) {
	server.Signal(syscall.SIGCONT)
	relay.End(ctx, EndTime)
	if !process.Await(ctx, ServerGrace, server) {
		server.End(ctx, ServerGrace)
	}
}
