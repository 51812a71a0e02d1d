//go:build !windows

package main

import (
	"os/exec"
	"syscall"
)

// become replaces this process, so that signals, job control and the exit status are the program's own.
func become(argv, env []string) error {
	path, err := exec.LookPath(argv[0])
	if err != nil {
		return err
	}
	return syscall.Exec(path, argv, env)
}
