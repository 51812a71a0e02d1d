package native

import (
	"cmp"
	"context"
	"errors"
	"net"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"kaiwu/internal/socket"
)

// ErrAlreadyRunning means that another copy of the app runs, and has been asked to show itself.
var ErrAlreadyRunning = errors.New("already running")

// Instance is the claim to be the only copy of the app.
type Instance struct {
	address  string
	lock     *flock.Flock
	listener net.Listener
}

// ClaimInstance makes this process the one copy that listens at address, or returns ErrAlreadyRunning.
func ClaimInstance(ctx context.Context, address string) (*Instance, error) {
	if err := cmp.Or(socket.MakeDir(filepath.Dir(address)), socket.Restore(filepath.Dir(address))); err != nil {
		return nil, err
	}
	lock := flock.New(address + ".lock")
	for {
		locked, err := lock.TryLock()
		if err != nil {
			return nil, err
		}
		if locked {
			listener, err := socket.Listen(address)
			if err != nil {
				return nil, errors.Join(err, lock.Unlock())
			}
			_ = errors.Join(socket.Keep(address), socket.Keep(lock.Path())) // without spares, only a deletion lets a second copy run
			return &Instance{address: address, lock: lock, listener: listener}, nil
		}
		conn, err := socket.Dial(ctx, address)
		if err == nil {
			_ = conn.Close()
			return nil, ErrAlreadyRunning
		}
		select { // the other copy is just starting or just ending
		case <-ctx.Done():
			return nil, err
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// OnLaunch calls launched for each later launch, until Release.
func (i *Instance) OnLaunch(launched func()) {
	for {
		conn, err := i.listener.Accept()
		if err != nil {
			return
		}
		_ = conn.Close()
		launched()
	}
}

// Release lets another copy run.
func (i *Instance) Release() {
	_ = i.listener.Close()
	_ = socket.Remove(i.address)
	_ = i.lock.Unlock()
}
