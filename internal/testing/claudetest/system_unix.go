//go:build !windows

package claudetest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/creack/pty"
	"github.com/shirou/gopsutil/v4/process"

	"kaiwu/hosts"
)

const (
	exe         = ""
	defaultHost = hosts.Tmux
)

// settleIn gives the sandbox the system's own variables, and puts Claude on its PATH.
func (s *Sandbox) settleIn(claude, temp string) error {
	s.env = append(s.env,
		"HOME="+s.Home,
		"PATH="+s.Bin+":"+os.Getenv("PATH"),
		"TMPDIR="+temp,
		"TMUX_TMPDIR="+temp,
		BusVariable+"=unix:path="+filepath.Join(s.Root, "no-bus"), // or the user's own would be found, with their keyring
		"SHELL=/bin/bash",
		"TERM=xterm-256color",
		"LANG=C.UTF-8")
	return os.Symlink(claude, filepath.Join(s.Bin, "claude"))
}

// bundle puts beside kaiwu what its packages bring along.
func (s *Sandbox) bundle(tools string) error {
	return os.Symlink(filepath.Join(tools, "zellij"), filepath.Join(s.Bin, hosts.BundledDir))
}

// place puts a built program at a path, unless that is taken.
func place(built, path string) error { return os.Link(built, path) }

var lookAt = whereaboutsOf

type unixTerminal struct{ *os.File }

func (t unixTerminal) Resize(cols, rows int) error {
	return pty.Setsize(t.File, &pty.Winsize{Cols: uint16(cols), Rows: uint16(rows)})
}

func startOnTerminal(command *exec.Cmd, cols, rows int) (terminal, error) {
	file, err := pty.StartWithSize(command, &pty.Winsize{Cols: uint16(cols), Rows: uint16(rows)})
	return unixTerminal{file}, err
}

// atWork returns those of the processes that do not wait for something new.
func atWork(processes []Process) []Process {
	return slices.DeleteFunc(processes, func(p Process) bool {
		status, _ := p.Status() // a process that has just ended has none
		return !slices.Contains(status, process.Running) && !slices.Contains(status, process.Blocked) && !p.isSlowHook()
	})
}
