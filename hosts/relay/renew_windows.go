package relay

import (
	"net"

	"kaiwu/internal/process"
	"kaiwu/internal/socket"
)

// AskToRenew has nothing to do: a pipe cannot be deleted.
func AskToRenew(process.ID) {}

// Listen serves one of the pipes of a relay's process.
func Listen(path string) (net.Listener, error) { return socket.Listen(path) }
