// Package tmux runs one command in a private tmux server. The user's configuration and server are left alone.
package tmux

import "kaiwu/internal/process"

// Options describe a server to start.
type Options struct {
	Executable, Socket string
	// ConfigFile is where the configuration lies while the server starts.
	ConfigFile string
	// Command has at least two words, so that tmux runs it without a shell.
	Command []string
	// Ready closes once Command is up.
	Ready <-chan struct{}
	// Env is where the locale is looked up.
	Env         []string
	Cols, Rows  int
	Title, Hint string
}

// Server is a started server, as data that can be stored.
type Server struct {
	Executable string     `json:"executable"`
	Socket     string     `json:"socket"`
	Process    process.ID `json:"process"`
	Pane       process.ID `json:"pane"`
}

// attachScript is constant: paths reach it as variables. With -N tmux starts no server if ours has ended.
// tmux 3.3 does not take COLORTERM as the sign of true colour, as Claude Code does.
// It also takes a graphics query for the pane's title, which the servers of Kaiwu 0.1.0 would pass on to the window.
const attachScript = `exec "$KAIWU_TMUX" -u -N -f /dev/null -S "$KAIWU_TMUX_SOCKET" -T "256${COLORTERM:+,RGB}" set -g set-titles off \; attach-session`

// Attach returns the command that attaches, and the variables that it needs.
func (s Server) Attach() (argv, env []string) {
	return []string{"/bin/sh", "-c", attachScript}, []string{"KAIWU_TMUX=" + s.Executable, "KAIWU_TMUX_SOCKET=" + s.Socket}
}
