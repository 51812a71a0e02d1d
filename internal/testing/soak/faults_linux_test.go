package soak

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

type (
	victim string
	harm   string
	fault  struct {
		victim victim
		harm   harm
	}
)

const (
	theEngine victim = "the engine"
	theApp    victim = "the app"
	theClaude victim = "Claude"
	// theRelay is the parent of Claude or of its launcher: without a terminal, its keeper.
	theRelay victim = "the relay"
	// theHost is the relay's parent. The console is both in one.
	theHost victim = "the host"

	killed harm = "is killed"
	frozen harm = "is frozen"
)

var everyFault = []fault{
	{theEngine, killed}, {theApp, killed}, {theClaude, killed}, {theRelay, killed}, {theHost, killed},
	{theEngine, frozen}, {theApp, frozen}, {theClaude, frozen}, {theRelay, frozen}, {theHost, frozen},
}

func (f fault) String() string { return string(f.victim) + " " + string(f.harm) }

// blow is what a kill has done.
type blow struct {
	victim victim
	// lanes are those whose messages pass through the victim.
	lanes []*lane
	// arrived is what the model had got by then.
	arrived []string
}

// freezeTime is now and then longer than a lease on the keyboard, and than a hook waits.
func (s *soak) freezeTime() time.Duration {
	if s.dice.IntN(6) == 0 {
		return 6 * time.Second
	}
	return s.within(time.Second)
}

// strike is safe on any goroutine.
func (s *soak) strike(f fault, target *lane, frozenFor time.Duration) blow {
	pid, err := s.find(f.victim, target)
	if err != nil {
		s.t.Errorf("finding %s: %v", f.victim, err)
	}
	if pid == 0 {
		return blow{}
	}
	if f.harm == frozen {
		_ = syscall.Kill(pid, syscall.SIGSTOP)
		time.Sleep(frozenFor)
		_ = syscall.Kill(pid, syscall.SIGCONT)
		return blow{}
	}
	arrived := s.Model.Texts()
	_ = syscall.Kill(pid, syscall.SIGKILL)
	switch f.victim {
	case theApp:
		<-s.app.ended
		return blow{}
	case theEngine:
		return blow{f.victim, s.lanes, arrived}
	}
	return blow{f.victim, []*lane{target}, arrived}
}

// find returns 0 for a Claude of the legacy runtime that is between two turns.
func (s *soak) find(v victim, target *lane) (int, error) {
	switch v {
	case theApp:
		return s.app.pid, nil
	case theEngine:
		engine, err := api.EngineStatus.Call(s.t.Context(), s.Client(), api.None{})
		return engine.PID, err
	}
	session, err := api.Show.Call(s.t.Context(), s.Client(), target.Ref())
	pid := session.PID
	if v != theClaude {
		pid = keeperOf(pid)
	}
	if v == theHost && session.Host != "console" {
		pid = parentOf(pid)
	}
	for _, own := range s.Processes() {
		if int(own.Pid) == pid {
			return pid, err
		}
	}
	if target.human != nil {
		s.t.Errorf("%s of %s is not among %v", v, target.name, s.Processes())
	}
	return 0, err
}

// keeperOf returns the process that has started Claude, looking past a launcher script.
func keeperOf(claude int) int {
	parent := parentOf(claude)
	if command, _ := (&process.Process{Pid: int32(parent)}).Cmdline(); strings.HasPrefix(command, "/bin/sh ") {
		return parentOf(parent)
	}
	return parent
}

func parentOf(pid int) int {
	parent, _ := (&process.Process{Pid: int32(pid)}).Ppid() // 0 once it has ended
	return int(parent)
}

// app is the desktop app, which shows the sessions and starts an engine when there is none.
type app struct {
	w     *claudetest.World
	t     *testing.T
	pid   int
	ended <-chan struct{}
}

func startApp(w *claudetest.World, t *testing.T) *app {
	build := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-o", filepath.Join(w.Bin, "kaiwu-desktop"), "kaiwu/cmd/kaiwu-desktop")
	build.Stderr = os.Stderr
	w.Check(build.Run())
	w.Setenv("DISPLAY", ":"+w.Serve("Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp", "-noreset"))
	a := &app{w: w, t: t}
	a.start()
	return a
}

func (a *app) start() {
	command := a.w.Command(a.t.Context(), "kaiwu-desktop")
	a.ended = a.w.Background(command)
	a.pid = command.Process.Pid
}

func (a *app) keepRunning(wasKilled bool) {
	select {
	case <-a.ended:
		if !wasKilled {
			a.t.Fatal("the app has ended by itself")
		}
		a.start()
	default:
	}
}

func (a *app) kill() {
	a.w.Check(syscall.Kill(a.pid, syscall.SIGKILL))
	<-a.ended
}
