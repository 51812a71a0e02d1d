package hoststest

import (
	"context"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"kaiwu/hosts/grid"
	"kaiwu/internal/process"
)

// Human sits at a terminal in which a command runs.
type Human struct {
	PID    int
	t      testing.TB
	pty    terminal
	exited chan int

	mu     sync.Mutex
	screen *grid.Emulator
	drawn  chan struct{} // has a value after output
	output strings.Builder
}

type terminal interface {
	io.ReadWriteCloser
	Resize(cols, rows int) error
}

// NewHuman runs a command on a terminal of 80 by 24, with env as its whole environment.
func NewHuman(t testing.TB, env []string, argv ...string) *Human {
	h := &Human{t: t, exited: make(chan int, 1), screen: grid.NewEmulator(80, 24), drawn: make(chan struct{}, 1)}
	h.start(append([]string{"TERM=xterm-256color"}, env...), argv)
	id := process.Identify(h.PID)
	go h.watch()
	t.Cleanup(func() {
		id.End(context.Background(), 5*time.Second)
		_ = h.pty.Close()
	})
	return h
}

func (h *Human) watch() {
	buffer := make([]byte, 1<<16)
	for {
		n, err := h.pty.Read(buffer)
		if err != nil {
			return
		}
		h.mu.Lock()
		_, _ = h.screen.Write(buffer[:n])
		h.output.Write(buffer[:n])
		h.mu.Unlock()
		if len(h.drawn) == 0 {
			h.drawn <- struct{}{}
		}
	}
}

// Type sends keys in one write.
func (h *Human) Type(keys string) {
	_, err := io.WriteString(h.pty, keys)
	Must(h.t, err)
}

// Resize changes the terminal's size.
func (h *Human) Resize(cols, rows int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.screen.Resize(cols, rows)
	Must(h.t, h.pty.Resize(cols, rows))
}

// Sees waits for text on the screen.
func (h *Human) Sees(text string) {
	h.t.Helper()
	h.await(text, func() string { return h.screen.Snapshot().Text() })
}

// Awaits waits until the terminal is as wanted.
func (h *Human) Awaits(what string, wanted func(*grid.Emulator) bool) {
	h.t.Helper()
	h.await(what, func() string {
		if wanted(h.screen) {
			return what
		}
		return h.screen.Snapshot().Text()
	})
}

// Forgets makes IsSent look only at what comes from now on.
func (h *Human) Forgets() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.output.Reset()
}

// IsSent waits for bytes to have reached the terminal.
func (h *Human) IsSent(output string) {
	h.t.Helper()
	h.await(output, h.output.String)
}

func (h *Human) await(want string, look func() string) {
	h.t.Helper()
	for deadline := time.After(Patience); ; {
		h.mu.Lock()
		got := look()
		h.mu.Unlock()
		if strings.Contains(got, want) {
			return
		}
		select {
		case <-h.drawn:
		case <-deadline:
			h.t.Fatalf("want %q in %q", want, got[max(len(got)-4000, 0):])
		}
	}
}

// Exits waits for the command to end with this status.
func (h *Human) Exits(want int) {
	h.t.Helper()
	select {
	case code := <-h.exited:
		if code != want {
			h.t.Fatalf("exit status %d, want %d", code, want)
		}
	case <-time.After(Patience):
		h.mu.Lock()
		defer h.mu.Unlock()
		h.t.Fatalf("the command did not end, and shows %q", h.screen.Snapshot().Text())
	}
}

// Eventually reports whether something that has no event comes true in time.
func Eventually(holds func() bool) bool {
	for begun := time.Now(); time.Since(begun) < Patience; time.Sleep(2 * time.Millisecond) {
		if holds() {
			return true
		}
	}
	return false
}
