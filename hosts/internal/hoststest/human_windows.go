package hoststest

import (
	"os/exec"

	"kaiwu/internal/conpty"
)

// shortTemp is the system's folder: a pipe may stand for a path of any length.
const shortTemp = ""

func (h *Human) start(env, argv []string) {
	console, err := conpty.Open(80, 24)
	Must(h.t, err)
	cmd := &exec.Cmd{Path: argv[0], Args: argv, Env: env}
	Must(h.t, console.Start(cmd, 0))
	h.PID, h.pty = cmd.Process.Pid, console
	go func() {
		_ = cmd.Wait()
		h.exited <- cmd.ProcessState.ExitCode()
	}()
}
