//go:build !windows

package pty

import (
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"kaiwu/internal/process"
)

const (
	// hangUpGrace lets a shell save its history, and an editor its swap file.
	hangUpGrace = 2 * time.Second
	// lastOutput is how long output is read after the program has ended. A job that it left may keep the terminal open.
	lastOutput = 200 * time.Millisecond
)

type terminal struct {
	*os.File
	program *exec.Cmd
	exited  chan struct{}
}

// Start is program.Start on a new terminal. Only Windows needs the kaiwu executable for that.
func Start(program *exec.Cmd, _ string, cols, rows int) (Terminal, error) {
	blocking, err := pty.StartWithSize(program, &pty.Winsize{Cols: uint16(cols), Rows: uint16(rows)})
	if err != nil {
		return nil, err
	}
	// A file that does not block can be closed while it is being read, and has deadlines.
	master, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if _ = blocking.Close(); err == nil {
		err = unix.SetNonblock(master, true)
	}
	if err != nil {
		go func() { _ = program.Wait() }() // it has been hung up on
		return nil, err
	}
	t := &terminal{File: os.NewFile(uintptr(master), "terminal"), program: program, exited: make(chan struct{})}
	go func() {
		_ = program.Wait() // Close returns the status
		close(t.exited)
		_ = t.SetReadDeadline(time.Now().Add(lastOutput))
	}()
	return t, nil
}

func (t *terminal) Resize(cols, rows int) {
	if master, err := t.SyscallConn(); err == nil {
		_ = master.Control(func(fd uintptr) {
			_ = unix.IoctlSetWinsize(int(fd), unix.TIOCSWINSZ, &unix.Winsize{Col: uint16(cols), Row: uint16(rows)})
		})
	}
}

func (t *terminal) Close() int {
	program := process.Identify(t.program.Process.Pid)
	_ = t.File.Close()
	select {
	case <-t.exited:
	case <-time.After(hangUpGrace):
		program.Signal(syscall.SIGKILL)
		<-t.exited
	}
	return t.program.ProcessState.ExitCode()
}
