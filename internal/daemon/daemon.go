// Package daemon frees long-lived processes from whoever happened to start them. The engine serves every client,
// so neither its life nor its rights may be those of the first one. Sessions descend from it, and share what it has.
//
// process.Detach does what a parent can do alone: it leaves the terminal, and on Windows the job and an administrator's rights.
// The rest takes the system's service manager. On macOS launchd starts the process, in the user's desktop session.
// On Linux systemd takes it into a scope afterwards. Where neither answers, the process runs detached all the same.
package daemon

import (
	"context"
	"io"
	"os/exec"
	"runtime"

	"kaiwu/internal/process"
)

// Start runs kaiwu with these arguments and this environment, and returns its standard output.
// The caller closes that when it has read enough, and the process runs on.
func Start(ctx context.Context, kaiwu string, args, env []string) (io.ReadCloser, error) {
	if runtime.GOOS == "darwin" {
		return systemLaunchd.start(ctx, kaiwu, args, env)
	}
	return startChild(kaiwu, args, env)
}

func startChild(kaiwu string, args, env []string) (io.ReadCloser, error) {
	child := detached(kaiwu, args, env)
	output, err := child.StdoutPipe()
	if err == nil {
		err = child.Start()
	}
	if err != nil {
		return nil, err
	}
	return childOutput{output, child}, nil
}

func detached(kaiwu string, args, env []string) *exec.Cmd {
	child := exec.Command(kaiwu, args...) //nolint:noctx // it outlives this call
	child.Env = env
	process.Detach(child)
	return child
}

// childOutput reaps its process only once it is closed, because Wait discards what has not been read.
type childOutput struct {
	io.ReadCloser
	child *exec.Cmd
}

func (o childOutput) Close() error {
	err := o.ReadCloser.Close()
	if err == nil {
		go func() { _ = o.child.Wait() }()
	}
	return err
}
