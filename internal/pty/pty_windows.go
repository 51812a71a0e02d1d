package pty

import (
	"os/exec"
	"time"

	"kaiwu/internal/conpty"
)

// hangUpGrace lets a shell save its history, and an editor its swap file.
const hangUpGrace = 2 * time.Second

type terminal struct {
	*conpty.Console
	program *exec.Cmd
	exited  chan struct{}
	status  int // set once exited has closed
}

// Start is program.Start on a new terminal.
func Start(program *exec.Cmd, cols, rows int) (Terminal, error) {
	console, err := conpty.Open(cols, rows)
	if err != nil {
		return nil, err
	}
	if err := console.Start(program, 0); err != nil {
		_ = console.Close()
		return nil, err
	}
	t := &terminal{Console: console, program: program, exited: make(chan struct{})}
	go func() {
		state, _ := program.Process.Wait()
		t.status = state.ExitCode()
		close(t.exited)
		console.HangUp() // a console outlives its programs, and reading would not end
	}()
	return t, nil
}

func (t *terminal) Resize(cols, rows int) { _ = t.Console.Resize(cols, rows) }

func (t *terminal) Close() int {
	go func() { _ = t.Console.Close() }()
	select {
	case <-t.exited:
	case <-time.After(hangUpGrace):
		_ = t.program.Process.Kill()
		<-t.exited
	}
	return t.status
}
