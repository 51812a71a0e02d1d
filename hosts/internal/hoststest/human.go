//go:build !windows

package hoststest

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"kaiwu/hosts/grid"
	"kaiwu/hosts/process"
)

// Human sits at a terminal in which a command runs.
type Human struct {
	PID    int
	t      testing.TB
	pty    *os.File
	exited chan int

	mu     sync.Mutex
	screen *grid.Emulator
	output strings.Builder
}

// NewHuman runs a command on a terminal of 80 by 24, with env as its whole environment.
func NewHuman(t testing.TB, env []string, argv ...string) *Human {
	cmd := exec.CommandContext(context.Background(), argv[0], argv[1:]...)
	cmd.Env = append([]string{"TERM=xterm-256color"}, env...)
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 80, Rows: 24})
	Must(t, err)
	h := &Human{PID: cmd.Process.Pid, t: t, pty: terminal, exited: make(chan int, 1), screen: grid.NewEmulator(80, 24)}
	id := process.Identify(h.PID)
	go func() {
		_ = cmd.Wait()
		h.exited <- cmd.ProcessState.ExitCode()
	}()
	go h.watch()
	t.Cleanup(func() {
		process.EndAll(5*time.Second, func() []process.ID { return []process.ID{id} })
		_ = terminal.Close()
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
	}
}

// Type sends keys in one write.
func (h *Human) Type(keys string) {
	_, err := h.pty.WriteString(keys)
	Must(h.t, err)
}

// Resize changes the terminal's size.
func (h *Human) Resize(cols, rows int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.screen.Resize(cols, rows)
	Must(h.t, pty.Setsize(h.pty, &pty.Winsize{Cols: uint16(cols), Rows: uint16(rows)}))
}

// Sees waits for text on the screen.
func (h *Human) Sees(text string) {
	h.t.Helper()
	h.await(text, func() string { return h.screen.Snapshot().Text() })
}

// IsSent waits for bytes to have reached the terminal.
func (h *Human) IsSent(output string) {
	h.t.Helper()
	h.await(output, h.output.String)
}

func (h *Human) await(want string, look func() string) {
	h.t.Helper()
	var got string
	if !Eventually(func() bool {
		h.mu.Lock()
		defer h.mu.Unlock()
		got = look()
		return strings.Contains(got, want)
	}) {
		h.t.Fatalf("want %q in %q", want, got)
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
		h.t.Fatal("the command did not end")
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

// Freeze stops a process until thaw is called.
func Freeze(t testing.TB, pid int) (thaw func()) {
	id := process.Identify(pid)
	id.Signal(syscall.SIGSTOP)
	thaw = func() { id.Signal(syscall.SIGCONT) }
	t.Cleanup(thaw)
	// The signal takes a moment to reach every thread.
	if !Eventually(func() bool {
		state, _ := exec.CommandContext(t.Context(), "ps", "-o", "state=", "-p", strconv.Itoa(pid)).Output()
		return strings.Contains(string(state), "T")
	}) {
		t.Fatal("the process did not stop")
	}
	return thaw
}
