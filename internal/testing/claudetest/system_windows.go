package claudetest

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	psutil "github.com/shirou/gopsutil/v4/process"

	"kaiwu/hosts"
	"kaiwu/internal/conpty"
	"kaiwu/internal/process"
)

const (
	exe         = ".exe"
	defaultHost = hosts.Console
)

// GitBashVariable tells Claude where Git Bash is. Without one, PowerShell is its only shell.
const GitBashVariable = "CLAUDE_CODE_GIT_BASH_PATH"

// machineVariables are those that programs need on Windows, and that say nothing of the user.
var machineVariables = []string{
	"SystemRoot", "SystemDrive", "windir", "ComSpec", "PATHEXT", "OS", "PROCESSOR_ARCHITECTURE", "ProgramData", "ProgramFiles", GitBashVariable,
}

// settleIn gives the sandbox the system's own variables, and puts Claude on its PATH.
// Windows lets few users make a link, so Claude stays in its own folder.
func (s *Sandbox) settleIn(claude, temp string) error {
	roaming, local := filepath.Join(s.Home, "AppData", "Roaming"), filepath.Join(s.Home, "AppData", "Local")
	s.env = append(s.env,
		"USERPROFILE="+s.Home, "APPDATA="+roaming, "LOCALAPPDATA="+local, "TEMP="+temp, "TMP="+temp,
		"PATH="+strings.Join([]string{s.Bin, filepath.Dir(claude), os.Getenv("PATH")}, ";"),
		// Many users have one that is not their profile. Claude ignores it, and so must Kaiwu.
		"HOME="+filepath.Join(s.Root, "other-home"))
	s.env = append(s.env, process.Only(os.Environ(), machineVariables...)...)
	return errors.Join(os.MkdirAll(roaming, 0o700), os.MkdirAll(local, 0o700), os.Mkdir(s.Getenv("HOME"), 0o700))
}

// bundle puts beside kaiwu what its packages bring along.
func (s *Sandbox) bundle(tools string) error {
	library, _ := conpty.Shipped(s.Program)
	return os.CopyFS(filepath.Dir(library), os.DirFS(filepath.Join(tools, "conpty", runtime.GOARCH)))
}

// place puts a built program at a path. A hard link could not be deleted while another world runs the program.
func place(built, path string) error {
	content, err := os.ReadFile(built)
	if err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o700)
}

// lookedAt has the whereabouts of each process.ID. They have to be read from the process's memory, which is slow.
var lookedAt sync.Map

func lookAt(p *psutil.Process) whereabouts {
	id := process.Identify(int(p.Pid))
	if !id.Alive() {
		return whereabouts{}
	}
	if seen, ok := lookedAt.Load(id); ok {
		return seen.(whereabouts)
	}
	seen := whereaboutsOf(p)
	if seen.commandLine != "" && seen.dir != "" { // or else it is still starting
		lookedAt.Store(id, seen)
	}
	return seen
}

func startOnTerminal(command *exec.Cmd, cols, rows int) (terminal, error) {
	console, err := conpty.Open(cols, rows)
	if err != nil {
		return nil, err
	}
	return console, console.Start(command, 0)
}

// atWork returns those of the processes that do not wait for something new.
// Windows gives a process no such state, so they are the ones that use the processor during a moment.
func atWork(processes []Process) []Process {
	used := func(p Process) float64 {
		times, err := p.Times()
		if err != nil {
			return 0 // it has ended
		}
		return times.User + times.System
	}
	before := map[int32]float64{}
	for _, p := range processes {
		before[p.Pid] = used(p)
	}
	time.Sleep(pollInterval)
	return slices.DeleteFunc(processes, func(p Process) bool { return used(p) == before[p.Pid] && !p.isSlowHook() })
}
