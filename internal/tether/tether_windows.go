package tether

import (
	"os/exec"
	"sync"
	"syscall"

	"golang.org/x/sys/windows"

	"kaiwu/internal/process"
)

// Child is a running program. Windows needs no keeper: it ends a job's processes when the job's last handle closes.
type Child struct {
	PID int
	// Gone closes when the program has ended and Cut has ended all that it started.
	Gone <-chan struct{}

	cmd    *exec.Cmd
	exited chan struct{}
	cut    func()
}

// Main is never reached on Windows.
func Main([]string) int { return 2 }

// Start returns once the program runs. Call Wait and Cut when done with it.
func Start(program Program) (*Child, error) {
	job, err := process.NewJob()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(program.Argv[0], program.Argv[1:]...) //nolint:noctx // Cut ends it
	cmd.Env, cmd.Dir = job.Environment(program.Env), program.Dir
	cmd.Stdin, cmd.Stdout, cmd.Stderr = program.Stdin, program.Stdout, program.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_SUSPENDED}
	if err = cmd.Start(); err == nil {
		if err = resumeIn(job, cmd.Process.Pid); err != nil {
			_, _ = cmd.Process.Kill(), cmd.Wait()
		}
	}
	if err != nil {
		_ = windows.CloseHandle(windows.Handle(job))
		return nil, err
	}
	gone, exited := make(chan struct{}), make(chan struct{})
	go func() { _ = cmd.Wait(); close(exited) }()
	cut := sync.OnceFunc(func() {
		_ = windows.CloseHandle(windows.Handle(job))
		go func() { <-exited; close(gone) }()
	})
	return &Child{PID: cmd.Process.Pid, Gone: gone, cmd: cmd, exited: exited, cut: cut}, nil
}

func resumeIn(job process.Job, pid int) error {
	handle, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE|windows.PROCESS_SUSPEND_RESUME, false, uint32(pid))
	if err != nil {
		return err
	}
	defer windows.CloseHandle(handle) //nolint:errcheck // it is open
	return job.Resume(handle)
}

// Wait returns the program's exit status. What it started may still run.
func (c *Child) Wait() int {
	<-c.exited
	return c.cmd.ProcessState.ExitCode()
}

// Interrupt ends the program: Ctrl+C reaches only a process that shares this one's console.
func (c *Child) Interrupt() { _ = c.cmd.Process.Kill() }

// Cut begins to end the program and all that it started.
func (c *Child) Cut() { c.cut() }
