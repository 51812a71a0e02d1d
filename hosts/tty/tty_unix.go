//go:build !windows

package tty

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

// HasJobControl says whether Ctrl+Z suspends programs on this system.
const HasJobControl = true

// Open takes over the terminal of standard input and output.
func Open() (*Terminal, error) {
	before, err := term.MakeRaw(syscall.Stdin)
	if err != nil {
		return nil, fmt.Errorf("standard input is not a terminal: %w", err)
	}
	t := &Terminal{in: os.Stdin, out: os.Stdout, resized: make(chan os.Signal, 1)}
	t.restore = func() { _ = term.Restore(syscall.Stdin, before) }
	signal.Notify(t.resized, syscall.SIGWINCH)
	return t, nil
}

func (t *Terminal) Read(keys []byte) (int, error) { return t.in.Read(keys) }

// Suspend stops the process group, as Ctrl+Z would, and returns when it has the terminal again.
func (t *Terminal) Suspend() {
	t.Restore()
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	_ = syscall.Kill(0, syscall.SIGTSTP)
	// The signal takes a moment, and is ignored where no shell has job control.
	select {
	case <-continued:
	case <-time.After(200 * time.Millisecond):
	}
	_, _ = term.MakeRaw(syscall.Stdin)
}

// SetTitle names the window of the process's terminal. The title must have no control characters.
func SetTitle(title string) { _, _ = os.Stdout.WriteString(ansi.SetIconNameWindowTitle(title)) }
