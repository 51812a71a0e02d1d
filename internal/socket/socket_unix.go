//go:build !windows

package socket

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"syscall"
)

// longestDir leaves room for names below it within macOS's 104 bytes for a socket's path.
const longestDir = 60

// Dir returns the folder for sockets: wanted, or a short stand-in when its path is too long.
func Dir(wanted string) string {
	if len(wanted) <= longestDir {
		return wanted
	}
	// Not os.TempDir: every process must come to the same place, whatever its environment.
	return fmt.Sprintf("/tmp/kaiwu-%d-%s", os.Getuid(), digest(wanted))
}

// Listen replaces any socket at path. The caller makes sure that nobody serves it.
func Listen(path string) (net.Listener, error) {
	if err := MakeDir(filepath.Dir(path)); err != nil {
		return nil, err
	}
	if err := Remove(path); err != nil {
		return nil, err
	}
	return new(net.ListenConfig).Listen(context.Background(), "unix", path)
}

// Dial connects to the socket at path, also one that was kept and has been deleted.
func Dial(ctx context.Context, path string) (net.Conn, error) {
	conn, err := dial(ctx, path)
	if errors.Is(err, os.ErrNotExist) && hasSpare(path) && Restore(filepath.Dir(path)) == nil {
		return dial(ctx, path)
	}
	return conn, err
}

func dial(ctx context.Context, path string) (net.Conn, error) {
	if err := checkPrivate(filepath.Dir(path)); err != nil {
		return nil, err
	}
	return new(net.Dialer).DialContext(ctx, "unix", path)
}

// MakeDir makes a folder for sockets, and refuses an existing one that others can enter.
func MakeDir(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return checkPrivate(dir)
}

func checkPrivate(dir string) error {
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok || !info.IsDir() || int(stat.Uid) != os.Getuid() || info.Mode().Perm()&0o077 != 0 {
		return fmt.Errorf("%s must be a folder that only you can enter", dir)
	}
	return nil
}
