//go:build !windows

package process

import (
	"errors"
	"os/exec"
	"syscall"
)

// Detach makes cmd outlive its parent and the parent's terminal. Set cmd.Env first.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Env = append(cmd.Environ(), DetachedMark)
}

// StartInConsole fails: only Windows gives a program a window by itself.
func StartInConsole(_, _ []string) error { return errors.ErrUnsupported }
