package relay

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/charmbracelet/x/conpty"
	"golang.org/x/sys/windows"

	"kaiwu/internal/process"
)

// pty is the program's pseudoconsole. Reading gives its output and writing its input.
type pty struct {
	io.Reader
	io.Writer
	job     process.Job
	program windows.Handle

	mu      sync.Mutex
	console *conpty.ConPty // nil once closed
}

func openPTY(cols, rows int) (*pty, error) {
	job, err := process.NewJob()
	if err != nil {
		return nil, fmt.Errorf("make a job object: %w", err)
	}
	keysIn, keys, output, outputIn, err := conpty.CreatePipes()
	if err != nil {
		return nil, err
	}
	// It is not given our ends of the pipes, which it would close before the last output is read.
	console, err := conpty.NewWithPipes(keysIn, 0, 0, outputIn, cols, rows, 0)
	if err != nil {
		return nil, err
	}
	return &pty{Reader: os.NewFile(output, "output"), Writer: os.NewFile(keys, "keys"), job: job, console: console}, nil
}

func (p *pty) resize(cols, rows int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.console != nil {
		_ = p.console.Resize(cols, rows)
	}
}

// unread cannot tell: a pseudoconsole takes input at once, and keeps it where only its own programs can look.
func (*pty) unread() bool { return false }

func (p *pty) start(executable string, program Program) (int, error) {
	// Windows would hand a batch file to cmd.exe, which reads its arguments as commands.
	if !strings.EqualFold(filepath.Ext(executable), ".exe") {
		return 0, fmt.Errorf("%s is not an .exe file", executable)
	}
	// A detached process ignores Ctrl+C, and its children would inherit that.
	_, _, _ = windows.NewLazySystemDLL("kernel32.dll").NewProc("SetConsoleCtrlHandler").Call(0, 0)
	pid, handle, err := p.console.Spawn(executable, program.Argv, &syscall.ProcAttr{
		Dir: program.Dir, Env: p.job.Environment(program.Env),
		Sys: &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED},
	})
	if err != nil {
		return 0, err
	}
	p.program = windows.Handle(handle)
	if err := p.job.Resume(p.program); err != nil {
		_ = windows.TerminateProcess(p.program, 1)
		return 0, err
	}
	return pid, nil
}

// wait returns the exit code once the program and all that it started have ended, which ctx brings about.
// Reading then comes to an end too.
func (p *pty) wait(ctx context.Context, grace time.Duration) int {
	exited := background(func() { _, _ = windows.WaitForSingleObject(p.program, windows.INFINITE) })
	select {
	case <-exited:
	case <-ctx.Done():
		go p.hangUp()
		kill := time.AfterFunc(grace, p.job.Kill)
		<-exited
		kill.Stop()
	}
	var code uint32
	_ = windows.GetExitCodeProcess(p.program, &code)
	p.job.Kill()
	go p.hangUp()
	return int(code)
}

// hangUp closes the console, which asks its programs to end. Before Windows 11 24H2 it waits for them.
func (p *pty) hangUp() {
	p.mu.Lock()
	console := p.console
	p.console = nil
	p.mu.Unlock()
	if console != nil {
		_ = console.Close()
	}
}
