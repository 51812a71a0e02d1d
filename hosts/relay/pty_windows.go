package relay

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"kaiwu/internal/conpty"
	"kaiwu/internal/process"
)

// pty is the program's pseudoconsole. Reading gives its output and writing its input.
type pty struct {
	*conpty.Console
	job     process.Job
	program *exec.Cmd
	keys    io.Writer
}

// runHelper reports whether args ask for the helper that conpty may need for input, and then returns at its end.
func runHelper(args []string) (asked bool, err error) {
	if len(args) == 0 || args[0] != conpty.KeysRole {
		return false, nil
	}
	return true, conpty.KeysMain(args[1:])
}

func openPTY(cols, rows int) (*pty, error) {
	job, err := process.NewJob()
	if err != nil {
		return nil, fmt.Errorf("make a job object: %w", err)
	}
	console, err := conpty.Open(cols, rows)
	if err != nil {
		return nil, err
	}
	self, _ := os.Executable() // without it a helper fails to start, and says so
	keys, err := console.Keyboard(job, self, "relay", conpty.KeysRole)
	if err != nil {
		_ = console.Close()
		return nil, fmt.Errorf("start the helper for the console's input: %w", err)
	}
	return &pty{Console: console, job: job, keys: keys}, nil
}

func (p *pty) Write(input []byte) (int, error) { return p.keys.Write(input) }

func (p *pty) resize(cols, rows int) { _ = p.Resize(cols, rows) }

// unread cannot tell: a pseudoconsole takes input at once, and keeps it where only its own programs can look.
func (*pty) unread() bool { return false }

func (p *pty) start(executable string, program Program) (int, error) {
	// Windows would hand a batch file to cmd.exe, which reads its arguments as commands.
	if !strings.EqualFold(filepath.Ext(executable), ".exe") {
		return 0, fmt.Errorf("%s is not an .exe file", executable)
	}
	p.program = &exec.Cmd{Path: executable, Args: program.Argv, Dir: program.Dir, Env: p.job.Environment(program.Env)}
	if err := p.Start(p.program, p.job); err != nil {
		return 0, err
	}
	return p.program.Process.Pid, nil
}

// wait returns the exit code once the program and all that it started have ended, which ctx brings about.
// Reading then comes to an end too.
func (p *pty) wait(ctx context.Context, grace time.Duration) int {
	exited := background(func() { _ = p.program.Wait() })
	select {
	case <-exited:
	case <-ctx.Done():
		go p.HangUp()
		kill := time.AfterFunc(grace, p.job.Kill)
		<-exited
		kill.Stop()
	}
	p.job.Kill()
	go p.HangUp()
	return p.program.ProcessState.ExitCode()
}
