package main

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"

	"kaiwu/engine/api"
)

// runChild gives this terminal to another program until that ends. Ctrl+C is the program's to handle.
func runChild(argv, env []string, stderr io.Writer) error {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	child := exec.Command(argv[0], argv[1:]...)
	child.Env, child.Stdin, child.Stdout, child.Stderr = env, os.Stdin, os.Stdout, stderr
	return child.Run()
}

// ended passes on a program's exit status, or says why it did not run.
func (c *cli) ended(err error, program string) error {
	if status, ran := errors.AsType[*exec.ExitError](err); ran {
		return exit{status: max(status.ExitCode(), statusFailed)}
	} else if err != nil {
		return c.failure("cannot_run", api.Args{Path: program, Detail: err.Error()})
	}
	return nil
}
