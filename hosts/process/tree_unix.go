//go:build !windows

package process

type entry struct {
	pid, parent int
	started     int64 // tells a process from a later one with the same id
	zombie      bool
}

func zombie(pid int) bool {
	found, ok := lookUp(pid)
	return ok && found.zombie
}
