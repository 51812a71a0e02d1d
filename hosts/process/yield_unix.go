//go:build !windows

package process

import "syscall"

const lowPriority = 10

// Yield lets other programs go before this one. Where the system refuses, it runs as before.
func Yield() {
	// On Linux a priority belongs to one thread. That of a process group reaches them all.
	if syscall.Setpgid(0, 0) == nil {
		_ = syscall.Setpriority(syscall.PRIO_PGRP, 0, lowPriority)
	}
}
