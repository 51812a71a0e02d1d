//go:build !windows

package process

import (
	"os/exec"
	"syscall"
)

// Detach makes cmd outlive its parent and the parent's terminal. Set cmd.Env first.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Env = append(cmd.Environ(), DetachedMark)
}
