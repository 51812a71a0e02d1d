//go:build !windows

package relay

import (
	"os"
	"os/signal"
	"syscall"

	"kaiwu/internal/process"
	"kaiwu/internal/socket"
)

// AskToRenew has a relay or a tmux server replace its deleted sockets. The relays of Kaiwu 0.1.0 take no notice.
func AskToRenew(server process.ID) { server.Signal(syscall.SIGUSR1) }

// Listen serves one of the sockets of a relay's process, which AskToRenew brings back.
func Listen(path string) (*socket.Lasting, error) {
	listener, err := socket.ListenLasting(path)
	if err != nil {
		return nil, err
	}
	asked := make(chan os.Signal, 1)
	signal.Notify(asked, syscall.SIGUSR1)
	go func() {
		for range asked {
			_ = listener.Renew() // whoever misses the socket asks again
		}
	}()
	return listener, nil
}
