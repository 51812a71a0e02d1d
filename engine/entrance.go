package engine

import (
	"log/slog"
	"net"
	"os"
	"sync"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/filewatch"
	"kaiwu/hosts/socket"
)

// deletionTime lets whoever is deleting the sockets' folder finish, which they could not if it filled again under them.
const deletionTime = 200 * time.Millisecond

// entrance is the engine's listener. When sockets are deleted it brings them back, its own and those of the terminals.
type entrance struct {
	home api.Home
	// lock is the file that makes this engine the home's. If that is gone too, the home may have another engine by now.
	lock         os.FileInfo
	stopWatching func()

	mu       sync.Mutex
	listener net.Listener
	closed   bool
}

func openEntrance(home api.Home) (*entrance, error) {
	e := &entrance{home: home, stopWatching: func() {}}
	var err error
	if e.lock, err = os.Stat(home.EngineLock()); err != nil {
		return nil, err
	}
	if err := e.listen(); err != nil {
		return nil, err
	}
	if socket.AreFiles {
		mending := time.AfterFunc(deletionTime, e.mend)
		if stop, err := filewatch.WatchFolder(home.SocketDir(), func() { mending.Reset(deletionTime) }); err == nil {
			e.stopWatching = stop
		} else {
			slog.Warn("deleted sockets will come back only when one is dialled", "error", err)
		}
	}
	return e, nil
}

func (e *entrance) listen() error {
	listener, err := socket.Listen(e.home.EngineSocket())
	if err != nil {
		return err
	}
	if earlier, ok := e.listener.(*net.UnixListener); ok {
		earlier.SetUnlinkOnClose(false) // the path is the new one's
		_ = earlier.Close()
	}
	e.listener = listener
	if err := socket.Keep(e.home.EngineSocket()); err != nil {
		slog.Warn("keeping a spare of the engine's socket", "error", err)
	}
	return nil
}

func (e *entrance) mend() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if lock, _ := os.Stat(e.home.EngineLock()); e.closed || !os.SameFile(lock, e.lock) {
		return
	}
	err := socket.Restore(e.home.SocketDir())
	if _, missing := os.Lstat(e.home.EngineSocket()); missing != nil {
		err = e.listen()
	}
	if err != nil {
		slog.Error("bringing deleted sockets back", "error", err)
	}
}

func (e *entrance) current() net.Listener {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.listener
}

func (e *entrance) accept() (net.Conn, error) {
	for {
		listener := e.current()
		if conn, err := listener.Accept(); err == nil || listener == e.current() {
			return conn, err
		}
	}
}

func (e *entrance) close() {
	e.stopWatching()
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.closed {
		e.closed = true
		_ = e.listener.Close()
		_ = socket.Remove(e.home.EngineSocket())
	}
}
