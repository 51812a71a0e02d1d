// Package tty is the terminal that this process runs in, in raw mode.
package tty

import (
	"os"

	"golang.org/x/term"
)

// Terminal reads keys and writes to the screen, both unchanged.
type Terminal struct {
	in, out *os.File
	resized chan os.Signal
	restore func()
}

func (t *Terminal) Write(output []byte) (int, error) { return t.out.Write(output) }

// Resized delivers a value after the size has changed.
func (t *Terminal) Resized() <-chan os.Signal { return t.resized }

// Size is 80 by 24 if the terminal has none.
func (t *Terminal) Size() (cols, rows int) {
	cols, rows, err := term.GetSize(int(t.out.Fd()))
	if err != nil || cols < 1 || rows < 1 {
		return 80, 24
	}
	return cols, rows
}

// Restore ends raw mode.
func (t *Terminal) Restore() { t.restore() }
