//go:build !windows

package relay

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"sync/atomic"
	"syscall"
	"time"

	ptys "github.com/creack/pty"
	"golang.org/x/sys/unix"

	"kaiwu/internal/process"
)

// leftoverGrace lets what the program left behind end by itself.
const leftoverGrace = 500 * time.Millisecond

// Linux counts only the input in the slave's small buffer, and refills that in the background from a backlog. A poll
// finishes one refill, which the program may read before it is counted. So the slave must be seen empty once for each.
const (
	largestBacklog = 64 << 10
	smallestRefill = 1 << 10
)

// pty is the program's terminal. Reading gives its output and writing its input.
type pty struct {
	*os.File
	// slave stays open here to show how much input is unread.
	slave *os.File
	pid   int
	// written counts all input, and read what is known to have been read.
	written, read atomic.Int64
}

func (p *pty) Write(input []byte) (int, error) {
	n, err := p.File.Write(input)
	p.written.Add(int64(n))
	return n, err
}

// runHelper has nothing to run: only a console of Windows needs a helper.
func runHelper([]string) (asked bool, err error) { return false, nil }

func openPTY(cols, rows int) (*pty, error) {
	master, slave, err := ptys.Open()
	if err != nil {
		return nil, fmt.Errorf("open a pty: %w", err)
	}
	p := &pty{File: master, slave: slave}
	p.resize(cols, rows)
	return p, nil
}

func (p *pty) resize(cols, rows int) {
	_ = ptys.Setsize(p.File, &ptys.Winsize{Cols: uint16(cols), Rows: uint16(rows)})
}

func (p *pty) unread() bool {
	slave, err := p.slave.SyscallConn()
	if err != nil {
		return false
	}
	waiting, written := 0, p.written.Load()
	refills := min(written-p.read.Load(), largestBacklog) / smallestRefill
	_ = slave.Control(func(fd uintptr) {
		for look := int64(0); look <= refills && waiting == 0; look++ {
			_, _ = unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
			waiting, _ = unix.IoctlGetInt(int(fd), countUnread)
		}
	})
	if waiting == 0 {
		p.read.Store(written)
	}
	return waiting > 0
}

func (p *pty) start(executable string, program Program) (pid int, err error) {
	process.AdoptOrphans()
	cmd := exec.CommandContext(context.Background(), executable, program.Argv[1:]...)
	cmd.Env, cmd.Dir = program.Env, program.Dir
	cmd.Stdin, cmd.Stdout, cmd.Stderr = p.slave, p.slave, p.slave
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	p.pid = cmd.Process.Pid
	return p.pid, nil
}

// wait returns the exit code once the program and all that it started have ended, which ctx brings about.
// Reading then comes to an end too.
func (p *pty) wait(ctx context.Context, grace time.Duration) int {
	program := process.Identify(p.pid)
	exited := make(chan int, 1)
	go reap(p.pid, exited)
	var code int
	var family []process.ID
	select {
	case code = <-exited:
	case <-ctx.Done():
		// Where orphans are not adopted, this is the last chance to see whose they are.
		family = process.Descendants(p.pid)
		launched := process.Launched(p.pid)
		program.Signal(syscall.SIGTERM, syscall.SIGCONT)
		kill := time.AfterFunc(grace, func() { program.Signal(syscall.SIGKILL) })
		code = <-exited
		kill.Stop()
		process.AskToEnd(grace, launched...) // a launcher script does not pass the request on
	}
	process.EndAll(leftoverGrace, func() []process.ID {
		return append(append(process.Descendants(os.Getpid()), process.Session(p.pid)...), family...)
	})
	_ = p.slave.Close()
	return code
}

// reap collects every child, adopted ones too, and reports the exit code of pid.
func reap(pid int, exited chan<- int) {
	for {
		var status syscall.WaitStatus
		child, err := syscall.Wait4(-1, &status, 0, nil)
		switch {
		case err == syscall.ECHILD: //nolint:errorlint // a bare errno
			return
		case child == pid && status.Signaled():
			exited <- 128 + int(status.Signal())
			pid = 0
		case child == pid:
			exited <- status.ExitStatus()
			pid = 0
		}
	}
}
