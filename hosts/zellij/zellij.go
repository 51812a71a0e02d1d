// Package zellij runs one command in a private zellij server. The user's configuration and sessions are left alone.
package zellij

import (
	"path/filepath"

	"kaiwu/internal/process"
)

const session = "kaiwu"

// Options describe a server to start.
type Options struct {
	Executable string
	// Dir is a new folder with a short path, for zellij's socket, configuration, cache and log.
	Dir     string
	Command []string
	// Ready closes once Command is up. Processes then returns its process and that one's parent.
	Ready     <-chan struct{}
	Processes func() (pane, server process.ID)
	// Env is the whole environment of the server and the command.
	Env        []string
	Cols, Rows int
	// Title names the pane, so that zellij gives the window no title of the program's.
	Title string
}

// Server is a started server, as data that can be stored.
type Server struct {
	Executable string     `json:"executable"`
	Dir        string     `json:"dir"`
	Process    process.ID `json:"process"`
	Pane       process.ID `json:"pane"`
}

// attachScript runs its arguments. Without its folder zellij would make it again and then panic,
// and when it ends it leaves the cursor in the pane's shape.
const attachScript = `[ -d "$ZELLIJ_SOCKET_DIR" ] || { echo "kaiwu: the session's terminal has closed" >&2; exit 1; }
trap 'printf "\033[0 q"' EXIT
"$@"`

// Attach returns the command that attaches, and the variables that it needs.
func (s Server) Attach() (argv, env []string) {
	argv, env = s.command("attach", session)
	return append([]string{"/bin/sh", "-c", attachScript, "sh"}, argv...), env
}

// command names the configuration every time: a client that does not brings the default keys back.
func (s Server) command(args ...string) (argv, env []string) {
	for _, name := range []string{
		"ZELLIJ_SOCKET_DIR", "HOME", "TMPDIR", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR",
	} {
		env = append(env, name+"="+s.Dir)
	}
	return append([]string{s.Executable, "--config", s.configFile(), "--config-dir", s.Dir}, args...), env
}

func (s Server) configFile() string { return filepath.Join(s.Dir, "config.kdl") }
