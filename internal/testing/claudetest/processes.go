package claudetest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/shirou/gopsutil/v4/process"
)

// Process is a running program of a sandbox. It can be suspended, resumed and killed.
type Process struct {
	*process.Process
	CommandLine string
}

func (p Process) String() string { return fmt.Sprintf("%d: %s", p.Pid, p.CommandLine) }

// whereabouts tell whose a process is. One that has ended, or is another user's, shows none.
type whereabouts struct{ commandLine, dir string }

func whereaboutsOf(p *process.Process) (seen whereabouts) {
	seen.commandLine, _ = p.Cmdline()
	seen.dir, _ = p.Cwd()
	return seen
}

// Processes returns what runs in the sandbox's folders or names one of them, lowest id first.
func (s *Sandbox) Processes() []Process {
	const separator = string(os.PathSeparator)
	// Without a home of its own the folder is a bare name, which any other program's arguments may hold.
	sockets := s.KaiwuHome().SocketDir()
	inside := func(text string) bool {
		return strings.Contains(text, s.Root+separator) || filepath.IsAbs(sockets) && strings.Contains(text, sockets)
	}
	var found []Process
	pids, _ := process.Pids()
	for _, pid := range pids {
		candidate := &process.Process{Pid: pid}
		if seen := lookAt(candidate); inside(seen.commandLine) || inside(seen.dir) {
			found = append(found, Process{candidate, seen.commandLine})
		}
	}
	return found
}

// Process returns the world's process with this id, and fails the test if there is none.
func (w *World) Process(pid int) Process {
	w.t.Helper()
	for _, process := range w.Processes() {
		if int(process.Pid) == pid {
			return process
		}
	}
	w.t.Fatalf("process %d is not running", pid)
	return Process{}
}
