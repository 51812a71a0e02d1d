//go:build !windows

package process

import (
	"context"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// killWait bounds the wait for killed processes, which the kernel may be keeping.
const killWait = 2 * time.Second

type entry struct {
	pid, parent int
	started     int64
	zombie      bool
}

// Alive reports whether the user has a running or stopped process with this id.
func Alive(pid int) bool {
	if pid <= 0 || syscall.Kill(pid, 0) != nil {
		return false
	}
	found, _ := lookUp(pid)
	return !found.zombie
}

// Identify returns the ID of the process that has this PID now, or one that is never alive.
func Identify(pid int) ID {
	found, _ := lookUp(pid)
	return ID{PID: found.pid, Started: found.started}
}

// Signal sends the signals in order, if the process is alive.
func (id ID) Signal(signals ...syscall.Signal) {
	if id.Alive() {
		for _, signal := range signals {
			_ = syscall.Kill(id.PID, signal)
		}
	}
}

// End asks the process to end, and after grace or the end of ctx kills it and all below it.
func (id ID) End(ctx context.Context, grace time.Duration) {
	id.Signal(syscall.SIGTERM, syscall.SIGCONT)
	if !Await(ctx, grace, id) && id.Alive() {
		family := append(Descendants(id.PID), id)
		EndAll(0, func() []ID { return slices.Clone(family) })
	}
}

// Descendants returns the processes below pid, in whatever group or session.
func Descendants(pid int) []ID {
	children := map[int][]entry{}
	for _, process := range table() {
		children[process.parent] = append(children[process.parent], process)
	}
	var found []ID
	for queue := []int{pid}; len(queue) > 0; queue = queue[1:] {
		for _, child := range children[queue[0]] {
			if !detached(child.pid) {
				found = append(found, ID{PID: child.pid, Started: child.started})
				queue = append(queue, child.pid)
			}
		}
		delete(children, queue[0])
	}
	return found
}

// Session returns the processes in the session that leader began.
func Session(leader int) []ID {
	var found []ID
	for _, process := range table() {
		if session, err := unix.Getsid(process.pid); err == nil && session == leader {
			found = append(found, ID{PID: process.pid, Started: process.started})
		}
	}
	return found
}

// EndAll asks the processes that find returns to end, and kills them after grace.
// It looks again until none is left, since they may start others meanwhile.
func EndAll(grace time.Duration, find func() []ID) {
	asked := map[ID]bool{}
	for begun := time.Now(); time.Since(begun) < grace+killWait; {
		alive := slices.DeleteFunc(find(), func(id ID) bool { return !id.Alive() })
		if len(alive) == 0 {
			return
		}
		for _, id := range alive {
			if time.Since(begun) >= grace {
				id.Signal(syscall.SIGKILL)
			} else if !asked[id] {
				id.Signal(syscall.SIGTERM, syscall.SIGHUP, syscall.SIGCONT)
				asked[id] = true
			}
		}
		Await(context.Background(), 50*time.Millisecond, alive...)
	}
}
