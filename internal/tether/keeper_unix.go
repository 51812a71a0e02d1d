//go:build !windows

package tether

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"kaiwu/internal/process"
)

const (
	lifelineFD = 3
	reportsFD  = 4
	// grace lets the program save its work, and leftoverGrace lets what it left behind end by itself.
	grace         = 3 * time.Second
	leftoverGrace = 500 * time.Millisecond
	// signalled is added to a signal's number to make an exit status, as shells do.
	signalled = 128
)

// report is what the keeper says when the program has started, and again when it has ended.
type report struct {
	Process process.ID `json:"process"`
	Error   string     `json:"error"`
	Status  int        `json:"status"`
}

// Main is the keeper: `kaiwu keep LOCK PROGRAM [ARG...]`. The program gets its standard streams, so it adds no delay.
func Main(args []string) int {
	if len(args) < 2 {
		return 2
	}
	syscall.CloseOnExec(lifelineFD)
	syscall.CloseOnExec(reportsFD)
	reports := json.NewEncoder(os.NewFile(reportsFD, "reports"))
	lock := flock.New(args[0])
	defer lock.Close()
	process.AdoptOrphans()

	var started *os.Process
	err := lock.RLock()
	if err == nil {
		started, err = os.StartProcess(args[1], args[1:], &os.ProcAttr{Files: []*os.File{os.Stdin, os.Stdout, os.Stderr}})
	}
	if err != nil {
		_ = reports.Encode(report{Error: err.Error()})
		return 1
	}
	_, _, _ = os.Stdin.Close(), os.Stdout.Close(), os.Stderr.Close()
	program := process.Identify(started.Pid)
	_ = reports.Encode(report{Process: program})

	cut, exited, childless := make(chan struct{}), make(chan struct{}), make(chan struct{})
	go func() {
		_, _ = io.Copy(io.Discard, os.NewFile(lifelineFD, "lifeline"))
		close(cut)
	}()
	go func() {
		reap(started.Pid, func(status int) {
			if status < signalled || status == signalled+int(syscall.SIGTERM) {
				now, _ := time.Now().MarshalText()
				_ = os.WriteFile(args[0], now, 0o600)
			}
			_ = reports.Encode(report{Status: status})
			close(exited)
		})
		close(childless)
	}()
	select {
	case <-childless:
	case <-cut:
		endFamily(program)
		<-exited
	}
	return 0
}

// reap collects every child, adopted ones too, until there is none.
func reap(program int, exited func(status int)) {
	for {
		var status syscall.WaitStatus
		child, err := syscall.Wait4(-1, &status, 0, nil)
		if errors.Is(err, syscall.ECHILD) {
			return
		}
		if child == program {
			program = 0
			if status.Signaled() {
				exited(signalled + int(status.Signal()))
			} else {
				exited(status.ExitStatus())
			}
		}
	}
}

func endFamily(program process.ID) {
	// Paused, the program does no more work and keeps its children. Where orphans
	// are not adopted, this is the last chance to see whose they are.
	program.Signal(syscall.SIGSTOP)
	keeper := process.Identify(os.Getpid())
	family := process.Descendants(keeper.PID)
	launched := process.Launched(program.PID)
	program.Signal(syscall.SIGTERM, syscall.SIGCONT)
	process.Await(context.Background(), grace, program)
	process.AskToEnd(grace, launched...) // a launcher script does not pass the request on
	process.EndAll(leftoverGrace, func() []process.ID {
		all := slices.Concat(family, process.Descendants(keeper.PID), process.Session(keeper.PID))
		return slices.DeleteFunc(all, func(id process.ID) bool { return id == keeper })
	})
}
