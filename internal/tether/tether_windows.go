package tether

import (
	"os/exec"
	"strconv"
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

	keeper string
	cmd    *exec.Cmd
	exited chan struct{}
	cut    func()
}

var kernel32 = windows.NewLazySystemDLL("kernel32.dll")

// ignoreCtrlC applies to this process, and to those that it starts from now on.
func ignoreCtrlC(ignore uintptr) { _, _, _ = kernel32.NewProc("SetConsoleCtrlHandler").Call(0, ignore) }

// Main presses Ctrl+C on the console of the process with this id. That takes a process which can give up its own console.
func Main(args []string) int {
	if len(args) != 1 {
		return 2
	}
	pid, err := strconv.ParseUint(args[0], 10, 32)
	if err != nil {
		return 2
	}
	_, _, _ = kernel32.NewProc("FreeConsole").Call()
	if attached, _, _ := kernel32.NewProc("AttachConsole").Call(uintptr(pid)); attached == 0 {
		return 1
	}
	ignoreCtrlC(1)
	if windows.GenerateConsoleCtrlEvent(windows.CTRL_C_EVENT, 0) != nil {
		return 1
	}
	return 0
}

// Start returns once the program runs. Call Wait and Cut when done with it.
func Start(program Program) (*Child, error) {
	job, err := process.NewJob()
	if err != nil {
		return nil, err
	}
	ignoreCtrlC(0)                                            // a detached process ignores it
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
	return &Child{PID: cmd.Process.Pid, Gone: gone, keeper: program.Keeper, cmd: cmd, exited: exited, cut: cut}, nil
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

// Interrupt is Ctrl+C on the program's console, which is its own. If that fails, it ends the program.
func (c *Child) Interrupt() {
	press := exec.Command(c.keeper, Role, strconv.Itoa(c.PID)) //nolint:noctx // it waits for nothing
	press.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS}
	if press.Run() != nil {
		_ = c.cmd.Process.Kill()
	}
}

// InterruptDescendant is Interrupt, since Ctrl+C reaches all on a console.
func (c *Child) InterruptDescendant(int) { c.Interrupt() }

// Cut begins to end the program and all that it started.
func (c *Child) Cut() { c.cut() }
