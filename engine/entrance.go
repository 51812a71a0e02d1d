package engine

import (
	"errors"
	"log/slog"
	"os"
	"sync"
	"time"

	"kaiwu/engine/homedir"
	"kaiwu/internal/filewatch"
	"kaiwu/internal/socket"
)

// deletionTime lets whoever is deleting the sockets' folder finish, which they could not if it filled again under them.
const deletionTime = 200 * time.Millisecond

// entrance is the engine's listener. When sockets are deleted it brings them back, its own and those of the terminals.
type entrance struct {
	*socket.Lasting
	home homedir.Home
	// lock is the file that makes this engine the home's. If that is gone too, the home may have another engine by now.
	lock         os.FileInfo
	stopWatching func()

	mu     sync.Mutex
	closed bool
}

func openEntrance(home homedir.Home) (e *entrance, err error) {
	e = &entrance{home: home, stopWatching: func() {}}
	if e.lock, err = os.Stat(home.EngineLock()); err != nil {
		return nil, err
	}
	if e.Lasting, err = socket.ListenLasting(home.EngineSocket()); err != nil {
		return nil, err
	}
	if socket.AreFiles {
		e.mend()
		mending := time.AfterFunc(deletionTime, e.mend)
		if stop, err := filewatch.WatchFolder(home.SocketDir(), func() { mending.Reset(deletionTime) }); err == nil {
			e.stopWatching = stop
		} else {
			slog.Warn("deleted sockets will come back only when one is dialled", "error", err)
		}
	}
	return e, nil
}

func (e *entrance) mend() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if lock, _ := os.Stat(e.home.EngineLock()); e.closed || !os.SameFile(lock, e.lock) {
		return
	}
	if err := errors.Join(socket.Restore(e.home.SocketDir()), e.Renew(), socket.Keep(e.home.EngineSocket())); err != nil {
		slog.Warn("looking after the sockets", "error", err)
	}
}

func (e *entrance) shut() {
	e.stopWatching()
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.closed {
		e.closed = true
		_ = e.Close()
		_ = socket.Remove(e.home.EngineSocket())
	}
}
