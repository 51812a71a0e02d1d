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
// tmux refuses a terminal that its terminfo lacks, as it may kitty and Ghostty. It complains of that on any command, and is then given a common one.
const attachScript = `[ -z "$("$KAIWU_TMUX" -N -f /dev/null -S "$KAIWU_TMUX_SOCKET" has-session 2>&1)" ] || export TERM=xterm-256color; ` +
	`exec "$KAIWU_TMUX" -u -N -f /dev/null -S "$KAIWU_TMUX_SOCKET" -T "256${COLORTERM:+,RGB}" set -g set-titles off \; attach-session`

// Attach returns the command that attaches, and the variables that it needs.
func (s Server) Attach() (argv, env []string) {
	return []string{"/bin/sh", "-c", attachScript}, []string{"KAIWU_TMUX=" + s.Executable, "KAIWU_TMUX_SOCKET=" + s.Socket}
}
