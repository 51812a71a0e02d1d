//go:build !windows

package process

import (
	"os"
	"strconv"
	"syscall"
)

const lowPriority = 10

// Yield lets other programs go before this one. Where the system refuses, it runs as before.
func Yield() {
	// On Linux a priority belongs to one thread, and that of a process group reaches them all. It also counts only
	// within a session, if the kernel groups by those; the file ranks the session among the others.
	if _, err := syscall.Setsid(); err == nil {
		_ = syscall.Setpriority(syscall.PRIO_PGRP, 0, lowPriority)
		_ = os.WriteFile("/proc/self/autogroup", []byte(strconv.Itoa(lowPriority)), 0)
	}
}
