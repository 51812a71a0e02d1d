package pty

import (
	"io"
	"os/exec"
	"time"

	"kaiwu/internal/conpty"
)

// hangUpGrace lets a shell save its history, and an editor its swap file.
const hangUpGrace = 2 * time.Second

type terminal struct {
	*conpty.Console
	keys    io.Writer
	program *exec.Cmd
	exited  chan struct{}
	status  int // set once exited has closed
}

// Start is program.Start on a new terminal. Windows 10 needs the kaiwu executable as a helper for input.
func Start(program *exec.Cmd, kaiwu string, cols, rows int) (Terminal, error) {
	console, err := conpty.Open(cols, rows)
	if err != nil {
		return nil, err
	}
	keys, err := console.Keyboard(0, kaiwu, "relay", conpty.KeysRole)
	if err == nil {
		err = console.Start(program, 0)
	}
	if err != nil {
		_ = console.Close()
		return nil, err
	}
	t := &terminal{Console: console, keys: keys, program: program, exited: make(chan struct{})}
	go func() {
		state, _ := program.Process.Wait()
		t.status = state.ExitCode()
		close(t.exited)
		console.HangUp() // a console outlives its programs, and reading would not end
	}()
	return t, nil
}

func (t *terminal) Write(input []byte) (int, error) { return t.keys.Write(input) }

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
