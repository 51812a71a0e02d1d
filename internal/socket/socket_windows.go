package socket

import (
	"context"
	"fmt"
	"net"
	"os"
	"strings"

	"github.com/Microsoft/go-winio"
	"golang.org/x/sys/windows"
)

// Dir returns wanted: a pipe's name is made from the path, so any length will do.
func Dir(wanted string) string { return wanted }

// MakeDir makes the folder that pipes are named after.
func MakeDir(dir string) error { return os.MkdirAll(dir, 0o700) }

// AreFiles is false: nobody can delete a pipe under its server.
const AreFiles = false

// Keep has nothing to do.
func Keep(string) error { return nil }

// Restore has nothing to do.
func Restore(string) error { return nil }

// Remove has nothing to do: a pipe goes with its server.
func Remove(string) error { return nil }

// RemoveDir deletes a folder that MakeDir made.
func RemoveDir(dir string) error { return os.RemoveAll(dir) }

// Listen serves the pipe that stands for path, to this user alone.
func Listen(path string) (net.Listener, error) {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return nil, err
	}
	return listenPipe(pipeName(path), fmt.Sprintf("O:%sD:P(A;;GA;;;%[1]s)", user.User.Sid))
}

// Dial connects to the pipe that stands for path. Any user can take a pipe's name first, so it checks whose it is.
func Dial(ctx context.Context, path string) (net.Conn, error) {
	conn, err := winio.DialPipeContext(ctx, pipeName(path))
	if err != nil {
		return nil, err
	}
	if err := checkOwner(conn); err != nil {
		_ = conn.Close()
		return nil, fmt.Errorf("%s: %w", pipeName(path), err)
	}
	return conn, nil
}

func checkOwner(conn net.Conn) error {
	pipe := windows.Handle(conn.(interface{ Fd() uintptr }).Fd())
	security, err := windows.GetSecurityInfo(pipe, windows.SE_KERNEL_OBJECT, windows.OWNER_SECURITY_INFORMATION)
	if err != nil {
		return err
	}
	owner, _, err := security.Owner()
	if err != nil {
		return err
	}
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err == nil && (owner == nil || !owner.Equals(user.User.Sid)) {
		err = fmt.Errorf("it belongs to another user (%s)", owner)
	}
	return err
}

func pipeName(path string) string { return `\\.\pipe\kaiwu-` + digest(strings.ToLower(path)) }
