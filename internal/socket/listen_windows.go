package socket

import (
	"net"

	"github.com/Microsoft/go-winio"
)

func listenPipe(name, security string) (net.Listener, error) {
	// With no buffer a write would wait until the other side reads.
	const buffer = 64 << 10
	return winio.ListenPipe(name, &winio.PipeConfig{SecurityDescriptor: security, InputBufferSize: buffer, OutputBufferSize: buffer})
}
