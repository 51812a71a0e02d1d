//go:build wine

package socket

import (
	"net"
	"os"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

// This listener is only for tests under Wine 8.0, where go-winio's never returns from Accept.

type wineListener struct {
	name     string
	security *windows.SecurityAttributes
	conns    chan net.Conn
	closed   windows.Handle // an event
	close    sync.Once
	done     chan struct{}
}

type winePipe struct{ *os.File }

func (winePipe) LocalAddr() net.Addr  { return nil }
func (winePipe) RemoteAddr() net.Addr { return nil }

func listenPipe(name, security string) (net.Listener, error) {
	descriptor, err := windows.SecurityDescriptorFromString(security)
	if err != nil {
		return nil, err
	}
	l := &wineListener{name: name, conns: make(chan net.Conn, 16), done: make(chan struct{})}
	l.security = &windows.SecurityAttributes{Length: uint32(unsafe.Sizeof(*l.security)), SecurityDescriptor: descriptor}
	if l.closed, err = windows.CreateEvent(nil, 1, 0, nil); err != nil {
		return nil, err
	}
	first, err := l.instance()
	if err != nil {
		return nil, err
	}
	go l.serve(first)
	return l, nil
}

func (l *wineListener) instance() (windows.Handle, error) {
	return windows.CreateNamedPipe(windows.StringToUTF16Ptr(l.name), windows.PIPE_ACCESS_DUPLEX|windows.FILE_FLAG_OVERLAPPED,
		0, windows.PIPE_UNLIMITED_INSTANCES, 64<<10, 64<<10, 0, l.security)
}

func (l *wineListener) serve(pipe windows.Handle) {
	defer close(l.done)
	defer close(l.conns)
	connected := new(windows.Overlapped)
	connected.HEvent, _ = windows.CreateEvent(nil, 1, 0, nil)
	for {
		if windows.ConnectNamedPipe(pipe, connected) == windows.ERROR_IO_PENDING { //nolint:errorlint // a bare errno
			if which, _ := windows.WaitForMultipleObjects([]windows.Handle{connected.HEvent, l.closed}, false, windows.INFINITE); which != 0 {
				_ = windows.CloseHandle(pipe)
				return
			}
		}
		next, err := l.instance()
		l.conns <- winePipe{os.NewFile(uintptr(pipe), l.name)}
		if pipe = next; err != nil {
			return
		}
	}
}

func (l *wineListener) Accept() (net.Conn, error) {
	if conn, open := <-l.conns; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (l *wineListener) Close() error {
	l.close.Do(func() { _ = windows.SetEvent(l.closed) })
	<-l.done
	return nil
}

func (*wineListener) Addr() net.Addr { return nil }
