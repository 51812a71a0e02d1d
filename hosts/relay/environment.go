package relay

import (
	"slices"

	"kaiwu/internal/process"
)

// fromHost are the variables that the program gets from the host, not from the terminal where the session was asked for.
var fromHost = []string{"TERM", "COLORTERM", "TERM_PROGRAM", "TERM_PROGRAM_VERSION"}

// ofOtherTerminal are the variables that would describe the wrong terminal.
// The host's own TMUX is not passed on either: with it a tmux command would reach our private server,
// and Claude Code would keep to 256 colours.
var ofOtherTerminal = []string{
	"TMUX", "TMUX_PANE", "ZELLIJ", "ZELLIJ_SESSION_NAME", "ZELLIJ_PANE_ID", "STY", "WINDOW", "WINDOWID",
	"COLUMNS", "LINES", "TERMCAP", "TERM_SESSION_ID", "TERM_FEATURES", "TERMINAL_EMULATOR", "LC_TERMINAL",
	"LC_TERMINAL_VERSION", "ITERM_SESSION_ID", "ITERM_PROFILE", "KITTY_WINDOW_ID", "KITTY_PID", "WEZTERM_PANE",
	"ALACRITTY_LOG", "ALACRITTY_WINDOW_ID", "VTE_VERSION", "GNOME_TERMINAL_SCREEN", "GNOME_TERMINAL_SERVICE",
	"KONSOLE_VERSION", "TILIX_ID", "TERMINATOR_UUID", "XTERM_VERSION", "WT_SESSION", "WT_PROFILE_ID",
	"__CFBundleIdentifier",
}

// environment returns wanted as it should be inside the host whose environment is host.
func environment(wanted, host []string) []string {
	env := process.Unsetenv(wanted, slices.Concat(fromHost, ofOtherTerminal, []string{process.DetachedVariable})...)
	return append(env, process.Only(host, fromHost...)...)
}

// InOwnTerminal returns env as it should be on a terminal that Kaiwu draws or shares itself.
func InOwnTerminal(env []string) []string {
	return environment(env, []string{"TERM=xterm-256color", "COLORTERM=truecolor"})
}
