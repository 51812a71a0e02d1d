// Package tether runs a program that cannot outlive this process, however this process ends.
// The same goes for all that the program starts.
package tether

import (
	"context"
	"os"
	"time"

	"github.com/gofrs/flock"
)

// Role is the argument that makes the keeper's executable call Main.
const Role = "keep"

const goneCheck = 5 * time.Millisecond

// Program describes what to run.
type Program struct {
	// Keeper is the executable that watches over the program, on systems that need one.
	Keeper string
	// Lock is the file that AwaitGone takes. Programs may share one.
	Lock string

	Argv, Env             []string
	Dir                   string
	Stdin, Stdout, Stderr *os.File
}

// EndedInOrder returns when a program with this Lock last exited by itself or on request, as opposed to being killed.
// It returns the zero time if none has, or no keeper saw it.
func EndedInOrder(lock string) (at time.Time) {
	text, _ := os.ReadFile(lock)
	_ = at.UnmarshalText(text)
	return at
}

// AwaitGone returns once nothing is left of the programs with this Lock, whichever process started them.
func AwaitGone(ctx context.Context, lock string) {
	file := flock.New(lock)
	_, _ = file.TryLockContext(ctx, goneCheck) // with no such folder, there are none
	_ = file.Close()
}
