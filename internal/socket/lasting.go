package socket

import (
	"net"
	"os"
	"sync"
)

// Lasting is a listener that can get a new socket when its own has been deleted, spare and all.
type Lasting struct {
	path string

	mu     sync.Mutex
	inner  net.Listener
	closed bool
}

// ListenLasting is Listen for a Lasting.
func ListenLasting(path string) (*Lasting, error) {
	inner, err := Listen(path)
	if err != nil {
		return nil, err
	}
	return &Lasting{path: path, inner: inner}, nil
}

// Renew listens anew if the socket is missing. Connections that were accepted go on.
func (l *Lasting) Renew() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed || !Missing(l.path) {
		return nil
	}
	fresh, err := Listen(l.path)
	if err != nil {
		return err
	}
	if earlier, ok := l.inner.(*net.UnixListener); ok {
		earlier.SetUnlinkOnClose(false) // the path is the fresh one's
	}
	_ = l.inner.Close()
	l.inner = fresh
	return nil
}

// Missing reports whether the socket at path has been deleted.
func Missing(path string) bool {
	_, err := os.Lstat(path)
	return AreFiles && os.IsNotExist(err)
}

func (l *Lasting) current() net.Listener {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.inner
}

// Accept implements net.Listener.
func (l *Lasting) Accept() (net.Conn, error) {
	for {
		inner := l.current()
		if conn, err := inner.Accept(); err == nil || inner == l.current() {
			return conn, err
		}
	}
}

// Addr implements net.Listener.
func (l *Lasting) Addr() net.Addr { return l.current().Addr() }

// Close implements net.Listener.
func (l *Lasting) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
	return l.inner.Close()
}
