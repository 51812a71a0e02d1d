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

func zombie(pid int) bool {
	found, ok := lookUp(pid)
	return ok && found.zombie
}

// Identify returns the ID of the process that has this PID now, or one that is never alive.
func Identify(pid int) ID {
	found, _ := lookUp(pid)
	return ID{PID: found.pid, Started: found.started}
}

// Alive reports whether the process is running or stopped.
func (id ID) Alive() bool { return Alive(id.PID) && Identify(id.PID) == id }

// Signal sends the signals in order, if the process is alive.
func (id ID) Signal(signals ...syscall.Signal) {
	if id.Alive() {
		for _, signal := range signals {
			_ = syscall.Kill(id.PID, signal)
		}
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

// Await reports whether the processes ended in time. It polls: only a parent is told on every system.
func Await(ctx context.Context, limit time.Duration, ids ...ID) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for delay := time.Millisecond; slices.ContainsFunc(ids, ID.Alive); delay = min(2*delay, 20*time.Millisecond) {
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return false
		}
	}
	return true
}
