package claudetest

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"kaiwu/hosts/grid"
)

// Human is a scripted person at a terminal.
type Human struct {
	w       *World
	command *exec.Cmd
	pty     terminal
	exited  chan struct{}

	mu       sync.Mutex
	emulator *grid.Emulator
	screen   grid.Grid
	changed  chan struct{} // closed and replaced at every new screen
}

type terminal interface {
	io.ReadWriteCloser
	Resize(cols, rows int) error
}

// Terminal seats a human at a program, in a terminal of 120 by 36.
func (w *World) Terminal(program string, args ...string) *Human {
	w.t.Helper()
	const cols, rows = 120, 36
	command := w.Command(context.Background(), program, args...)
	pty, err := startOnTerminal(command, cols, rows)
	w.Check(err)
	h := &Human{
		w: w, command: command, pty: pty, exited: make(chan struct{}),
		emulator: grid.NewEmulator(cols, rows), changed: make(chan struct{}),
	}
	w.humans = append(w.humans, h)
	go h.watch()
	go func() {
		_ = command.Wait() // Exit reports the status
		close(h.exited)
	}()
	return h
}

func (h *Human) watch() {
	output := make([]byte, 64<<10)
	for {
		n, err := h.pty.Read(output)
		h.mu.Lock()
		if err != nil {
			h.emulator.Close()
			h.mu.Unlock()
			return
		}
		_, _ = h.emulator.Write(output[:n]) // a fault empties the screen, which the next wait reports
		h.screen = h.emulator.Snapshot()
		close(h.changed)
		h.changed = make(chan struct{})
		h.mu.Unlock()
	}
}

// Close kills the program and closes the terminal.
func (h *Human) Close() {
	_ = h.command.Process.Kill() // it may have ended
	<-h.exited
	_ = h.pty.Close()
}

// Exit waits for the program to end, and returns its exit status.
func (h *Human) Exit() int {
	h.w.t.Helper()
	select {
	case <-h.exited:
	case <-time.After(Patience):
		h.w.t.Fatalf("%q did not end", h.command.Args)
	}
	return h.command.ProcessState.ExitCode()
}

// Press presses keys, one write each.
func (h *Human) Press(keys ...Key) {
	h.w.t.Helper()
	for _, key := range keys {
		_, err := io.WriteString(h.pty, string(key))
		h.w.Check(err)
	}
}

// Type types text, key by key.
func (h *Human) Type(text string) {
	h.w.t.Helper()
	for _, letter := range text {
		h.Press(Key(letter))
	}
}

// Paste returns what a terminal sends when text is pasted.
func Paste(text string) Key { return Key("\x1b[200~" + text + "\x1b[201~") }

// Resize changes the terminal's size.
func (h *Human) Resize(cols, rows uint16) {
	h.w.t.Helper()
	h.mu.Lock()
	defer h.mu.Unlock()
	h.emulator.Resize(int(cols), int(rows))
	h.w.Check(h.pty.Resize(int(cols), int(rows)))
}

// Screen returns what the terminal shows.
func (h *Human) Screen() grid.Grid {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.screen
}

// ShowsWithin reports whether the text comes onto the screen in time. It is for what Claude may or may not do.
func (h *Human) ShowsWithin(limit time.Duration, text string) bool {
	return until(limit, func() bool { return strings.Contains(h.Screen().Text(), text) })
}

// Await waits until the screen satisfies done.
func (h *Human) Await(what string, done func(grid.Grid) bool) {
	h.w.t.Helper()
	deadline := time.After(Patience)
	for {
		h.mu.Lock()
		screen, changed := h.screen, h.changed
		h.mu.Unlock()
		if done(screen) {
			return
		}
		select {
		case <-changed:
		case <-deadline:
			h.w.t.Fatalf("timed out waiting to see %s", what)
		}
	}
}

// See waits for text on the screen.
func (h *Human) See(text string) {
	h.w.t.Helper()
	h.Await(fmt.Sprintf("%q", text), func(screen grid.Grid) bool { return strings.Contains(screen.Text(), text) })
}

// SeeNo waits for text to leave the screen.
func (h *Human) SeeNo(text string) {
	h.w.t.Helper()
	h.Await(fmt.Sprintf("no %q", text), func(screen grid.Grid) bool { return !strings.Contains(screen.Text(), text) })
}

// SeeClaude waits for Claude's input box or one of its dialogs.
func (h *Human) SeeClaude() {
	h.w.t.Helper()
	h.Await("Claude", func(screen grid.Grid) bool {
		return slices.ContainsFunc(screen.Lines, func(line grid.Line) bool { return strings.Contains(line.Text(), "❯") })
	})
}
