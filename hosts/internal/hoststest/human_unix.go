//go:build !windows

package hoststest

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"kaiwu/internal/process"
)

// shortTemp leaves room for a socket's path, which macOS's own folder does not.
const shortTemp = "/tmp"

type unixPTY struct{ *os.File }

func (p unixPTY) Resize(cols, rows int) error {
	return pty.Setsize(p.File, &pty.Winsize{Cols: uint16(cols), Rows: uint16(rows)})
}

func (h *Human) start(env, argv []string) {
	cmd := exec.CommandContext(context.Background(), argv[0], argv[1:]...)
	cmd.Env = env
	master, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 80, Rows: 24})
	Must(h.t, err)
	h.PID, h.pty = cmd.Process.Pid, unixPTY{master}
	go func() {
		_ = cmd.Wait()
		h.exited <- cmd.ProcessState.ExitCode()
	}()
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
