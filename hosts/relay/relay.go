// Package relay runs a program on an inner pty between a host's terminal and the program, and lets one
// client read the screen and write input without running into the human's keys. It knows nothing about Claude.
//
// Main is the relay's own process; Client is the other end of its socket.
package relay

import (
	"encoding/json"
	"errors"
	"os"
	"time"

	"kaiwu/hosts/grid"
)

// Program is what a relay runs.
type Program struct {
	Argv []string `json:"argv"`
	// Env is the whole environment. The relay replaces the variables that describe a terminal.
	Env []string `json:"env"`
	Dir string   `json:"dir"`
	// ExitFile, if set, gets the Exit for a client that is not there at the time.
	ExitFile string `json:"exitFile"`
	// MinCols and MinRows are the size that the program keeps in a terminal that is smaller still.
	MinCols int `json:"minCols,omitempty"`
	MinRows int `json:"minRows,omitempty"`
}

// Exit is how the program ended.
type Exit struct {
	// Code is the exit status, or 128 plus the number of the signal.
	Code int `json:"code"`
	// Screen is the last screen that was not empty.
	Screen string `json:"screen"`
}

// State is all that a relay knows.
type State struct {
	Grid grid.Grid `json:"grid"`
	// PID is the program's, or 0 before Start.
	PID int `json:"pid"`
	// Keys counts the human's keys, pastes and clicks that were sent on to the program.
	Keys    uint64    `json:"keys"`
	LastKey time.Time `json:"lastKey,omitzero"`
	// Mark is the last Write.Mark. It outlasts leases and connections.
	Mark string `json:"mark,omitempty"`
	// Exit is set in the last State.
	Exit *Exit `json:"exit,omitempty"`
}

// Write is one step under a Lease. Its three parts take effect together or not at all.
type Write struct {
	Data []byte `json:"data,omitempty"`
	// Rollback replaces the bursts of keys that undo the lease's writes.
	Rollback [][]byte `json:"rollback,omitempty"`
	// Mark becomes State.Mark unless it is empty.
	Mark string `json:"mark,omitempty"`
}

// Errors of a Client and its Leases.
var (
	ErrNotReading  = errors.New("the program is not reading its input")
	ErrLeaseEnded  = errors.New("the hold on the keyboard has ended")
	ErrNotRunning  = errors.New("the relay's program is not running")
	ErrStartFailed = errors.New("the program could not be started")
	ErrGone        = errors.New("the connection to the relay is gone")
	ErrTooNew      = errors.New("the relay belongs to a newer version of Kaiwu")
)

// ReadExit reads a Program.ExitFile.
func ReadExit(path string) (Exit, error) {
	var exit Exit
	data, err := os.ReadFile(path)
	if err != nil {
		return exit, err
	}
	err = json.Unmarshal(data, &exit)
	return exit, err
}

func writeExit(path string, exit Exit) error {
	data, err := json.Marshal(exit)
	if err != nil {
		return err
	}
	partial := path + ".part"
	defer func() { _ = os.Remove(partial) }()
	if err := os.WriteFile(partial, data, 0o600); err != nil {
		return err
	}
	return os.Rename(partial, path)
}
