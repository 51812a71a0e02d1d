//go:build !windows

package process

import "syscall"

// Alive reports whether the user has a running or stopped process with this id.
func Alive(pid int) bool { return pid > 0 && syscall.Kill(pid, 0) == nil && !zombie(pid) }
