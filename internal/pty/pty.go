// Package pty runs a program on a terminal of its own, the same way on every system.
package pty

import "io"

// Terminal is the far end of a running program's terminal. Reading gives the program's output, and fails
// once the program has ended and all of it has been read. Writing is its input.
type Terminal interface {
	io.ReadWriter
	Resize(cols, rows int)
	// Close hangs up, as closing a terminal's window does. It ends the program, and returns the exit status.
	Close() (status int)
}
