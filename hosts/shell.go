package hosts

import (
	"cmp"
	"runtime"

	"kaiwu/hosts/console"
	"kaiwu/internal/process"
)

// ShellOf returns the shell that belongs with the terminal of this name, whether or not it runs.
func ShellOf(name, socketDir, kaiwu string) console.Shell {
	return console.Shell{Kaiwu: kaiwu, Socket: Spec{Name: name, SocketDir: socketDir}.path("shell")}
}

// UsersShell returns the command that a terminal app would run for a user with this environment.
func UsersShell(env []string) []string {
	candidates, args := []string{process.Getenv(env, "SHELL"), "/bin/sh"}, []string{}
	switch runtime.GOOS {
	case "windows":
		candidates = []string{"pwsh", "powershell", cmp.Or(process.Getenv(env, "ComSpec"), "cmd")}
	case "darwin":
		args = []string{"-l"}
	}
	for _, candidate := range candidates {
		if path, err := process.LookPath(candidate, env); err == nil {
			return append([]string{path}, args...)
		}
	}
	return candidates[len(candidates)-1:] // starting it says that it is missing
}
