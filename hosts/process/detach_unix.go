//go:build !windows

package process

import (
	"os/exec"
	"syscall"
)

// Detach makes cmd outlive its parent and the parent's terminal.
func Detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
