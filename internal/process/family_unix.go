//go:build !windows

package process

import (
	"context"
	"slices"
	"syscall"
	"time"
)

func parentOf(pid int) int {
	found, _ := lookUp(pid)
	return found.parent
}

// Interrupt is Ctrl+C for this process alone.
func (id ID) Interrupt() { id.Signal(syscall.SIGINT) }

// Launched returns the processes below pid that share its group. If pid is a
// launcher script, the program that it stands for is among them.
func Launched(pid int) []ID {
	own, err := syscall.Getpgid(pid)
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(Descendants(pid), func(id ID) bool {
		group, _ := syscall.Getpgid(id.PID)
		return group != own
	})
}

// AskToEnd asks the processes to end, and waits up to grace for that. It leaves alone what they start meanwhile.
func AskToEnd(grace time.Duration, ids ...ID) {
	for _, id := range ids {
		id.Signal(syscall.SIGTERM, syscall.SIGCONT)
	}
	Await(context.Background(), grace, ids...)
}
