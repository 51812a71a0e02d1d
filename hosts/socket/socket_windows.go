package socket

import (
	"context"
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

// Listen serves the pipe that stands for path, to this user alone.
func Listen(path string) (net.Listener, error) {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return nil, err
	}
	onlyUser := "D:P(A;;GA;;;" + user.User.Sid.String() + ")"
	return winio.ListenPipe(pipeName(path), &winio.PipeConfig{SecurityDescriptor: onlyUser})
}

// Dial connects to the pipe that stands for path.
func Dial(ctx context.Context, path string) (net.Conn, error) {
	return winio.DialPipeContext(ctx, pipeName(path))
}

func pipeName(path string) string { return `\\.\pipe\kaiwu-` + digest(strings.ToLower(path)) }
