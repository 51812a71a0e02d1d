// Package process starts, finds and ends processes the same way on every system.
package process

// DetachedMark is in the environment of what Detach started. Such a process is nobody's descendant:
// an engine that a command inside a session started must not end with that session.
const DetachedMark = "KAIWU_DETACHED=1"

// ID names one process for good: a later process with the same PID has another.
type ID struct {
	PID     int   `json:"pid"`
	Started int64 `json:"started"`
}
