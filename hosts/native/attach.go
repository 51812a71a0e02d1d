package native

import (
	"os"
	"os/exec"

	"kaiwu/hosts/relay"
	"kaiwu/internal/process"
	"kaiwu/internal/pty"
)

// Terminal is the far end of a program's terminal.
type Terminal = pty.Terminal

// StartInTerminal runs a command on a terminal that the caller draws. It gets this process's environment, without unset and with env.
func StartInTerminal(argv, env, unset []string, cols, rows int) (Terminal, error) {
	program := exec.Command(argv[0], argv[1:]...) //nolint:noctx // it ends with its terminal
	program.Env = process.Setenv(process.Unsetenv(relay.InOwnTerminal(os.Environ()), unset...), env...)
	return pty.Start(program, program.Path, cols, rows) // on Windows, whatever attaches is kaiwu
}
