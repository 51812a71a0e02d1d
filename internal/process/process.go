// Package process starts, finds and ends processes the same way on every system.
package process

import (
	"context"
	"slices"
	"time"
)

// DetachedMark is in the environment of what Detach started. Such a process is nobody's descendant:
// an engine that a command inside a session started must not end with that session.
const DetachedMark = DetachedVariable + "=1"

// DetachedVariable is the name in DetachedMark.
const DetachedVariable = "KAIWU_DETACHED"

// ID names one process for good: a later process with the same PID has another.
type ID struct {
	PID     int   `json:"pid"`
	Started int64 `json:"started"`
}

// Alive reports whether the process is running or stopped.
func (id ID) Alive() bool { return Alive(id.PID) && Identify(id.PID) == id }

// RunningSince reports whether the process that had this id at that moment still runs.
func RunningSince(pid int, moment time.Time) bool {
	const clockSlack = time.Minute // the clock may be set while a process runs
	return Alive(pid) && Identify(pid).birth().Before(moment.Add(clockSlack))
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
