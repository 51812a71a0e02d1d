package native

import (
	"errors"
	"path"
	"slices"
	"strings"

	"kaiwu/internal/process"
)

// ErrNoTerminal means that no terminal app was found, or not the chosen one.
var ErrNoTerminal = errors.New("no terminal app")

// Desktop is what the choice of a terminal app depends on.
type Desktop struct {
	System string // as runtime.GOOS
	Env    []string
	// Find returns the path of a program or, for a name that ends in ".app", a macOS application.
	// It returns "" for one that is not installed.
	Find func(name string) string
}

// TerminalChoice is the user's choice of a terminal app. The zero value detects one.
type TerminalChoice struct {
	// App is one of Desktop.Terminals.
	App string
	// Custom is a command that runs the arguments added to it in a new window.
	Custom []string
}

// Job is a program to run in a terminal.
type Job struct {
	Argv []string
	// Env must reach the program even if the window is opened by a server that started long ago.
	Env []string
}

type terminalApp struct {
	id, name string
	program  string
	// flags come between the program and the job.
	flags []string
	// homeDesktop is the desktop that ships this app, as XDG_CURRENT_DESKTOP names it.
	homeDesktop string
	// tell is the AppleScript that runs the shell words in `job`, for an app that takes no arguments.
	tell string
}

// Each list is in order of preference: an app that the user installed beats one that came with the system.
var (
	unixTerminals = []terminalApp{
		{id: "xdg-terminal-exec", name: "xdg-terminal-exec", program: "xdg-terminal-exec"},
		{id: "ghostty", name: "Ghostty", program: "ghostty", flags: []string{"-e"}},
		{id: "wezterm", name: "WezTerm", program: "wezterm", flags: []string{"start", "--"}},
		{id: "kitty", name: "kitty", program: "kitty"},
		{id: "alacritty", name: "Alacritty", program: "alacritty", flags: []string{"-e"}},
		{id: "foot", name: "foot", program: "foot"},
		{id: "gnome-terminal", name: "GNOME Terminal", program: "gnome-terminal", flags: []string{"--"}, homeDesktop: "GNOME"},
		{id: "ptyxis", name: "Ptyxis", program: "ptyxis", flags: []string{"--"}, homeDesktop: "GNOME"},
		{id: "gnome-console", name: "GNOME Console", program: "kgx", flags: []string{"--"}, homeDesktop: "GNOME"},
		{id: "konsole", name: "Konsole", program: "konsole", flags: []string{"-e"}, homeDesktop: "KDE"},
		{id: "xfce4-terminal", name: "Xfce Terminal", program: "xfce4-terminal", flags: []string{"-x"}, homeDesktop: "XFCE"},
		{id: "xterm", name: "xterm", program: "xterm", flags: []string{"-e"}},
	}
	macTerminals = []terminalApp{
		{id: "ghostty", name: "Ghostty", program: "Ghostty.app", flags: []string{"-e"}},
		{id: "iterm2", name: "iTerm2", program: "iTerm.app", tell: `tell application "iTerm"
	create window with default profile command job
	activate
end tell`},
		{id: "wezterm", name: "WezTerm", program: "WezTerm.app", flags: []string{"start", "--"}},
		{id: "kitty", name: "kitty", program: "kitty.app"},
		{id: "alacritty", name: "Alacritty", program: "Alacritty.app", flags: []string{"-e"}},
		{id: "terminal", name: "Terminal", program: "Terminal.app", tell: `tell application "Terminal"
	do script "exec " & job
	activate
end tell`},
	}
	// Windows has no env(1), so each of these is told to hand on the environment that it is started with.
	windowsTerminals = []terminalApp{
		{id: "wezterm", name: "WezTerm", program: "wezterm-gui.exe", flags: []string{"start", "--always-new-process", "--"}},
		{id: "alacritty", name: "Alacritty", program: "alacritty.exe", flags: []string{"-e"}},
		{id: "windows-terminal", name: "Windows Terminal", program: "wt.exe", flags: []string{"--window", "new", "new-tab", "--"}},
		{id: "console", name: "Windows Console", program: "conhost.exe"},
	}
)

// quoteArguments begins an AppleScript. The job reaches it as arguments and is quoted there.
const quoteArguments = `on run argv
set job to ""
repeat with argument in argv
	set job to job & quoted form of (argument as text) & " "
end repeat
`

// Terminals lists the installed terminal apps, the one that would be detected first.
func (d Desktop) Terminals() []string {
	var ids []string
	for _, app := range d.installed() {
		ids = append(ids, app.id)
	}
	return ids
}

// TerminalCommand returns the command that runs job in a new window. It is to be started with job.Env added to its environment.
func (d Desktop) TerminalCommand(choice TerminalChoice, job Job) ([]string, error) {
	argv := d.withEnvironment(job)
	if len(choice.Custom) > 0 {
		program := d.Find(choice.Custom[0])
		if program == "" {
			return nil, ErrNoTerminal
		}
		return slices.Concat([]string{program}, choice.Custom[1:], argv), nil
	}
	for _, app := range d.installed() {
		if choice.App == "" || choice.App == app.id {
			return app.command(d.Find(app.program), argv), nil
		}
	}
	return nil, ErrNoTerminal
}

func (d Desktop) withEnvironment(job Job) []string {
	if d.System == "windows" {
		return job.Argv
	}
	argv := job.Argv
	if strings.Contains(argv[0], "=") { // env would take the path for one more variable
		argv = slices.Concat([]string{"/bin/sh", "-c", `exec "$@"`, "sh"}, argv)
	}
	return slices.Concat([]string{"/usr/bin/env"}, job.Env, argv)
}

func (d Desktop) installed() []terminalApp {
	known := unixTerminals
	switch d.System {
	case "darwin":
		known = macTerminals
	case "windows":
		known = windowsTerminals
	}
	apps := slices.DeleteFunc(slices.Clone(known), func(app terminalApp) bool {
		return d.Find(app.program) == "" || (app.id == "foot" && process.Getenv(d.Env, "WAYLAND_DISPLAY") == "")
	})
	slices.SortStableFunc(apps, func(a, b terminalApp) int { return a.rank(d.Env) - b.rank(d.Env) })
	return apps
}

func (t terminalApp) rank(env []string) int {
	switch {
	case path.Base(process.Getenv(env, "TERMINAL")) == t.program:
		return 0
	case t.id == "xterm":
		return 3
	case t.homeDesktop != "" && !slices.Contains(strings.Split(process.Getenv(env, "XDG_CURRENT_DESKTOP"), ":"), t.homeDesktop):
		return 2
	}
	return 1
}

func (t terminalApp) command(program string, argv []string) []string {
	switch {
	case t.tell != "":
		return slices.Concat([]string{"/usr/bin/osascript", "-e", quoteArguments + t.tell + "\nend run"}, argv)
	case strings.HasSuffix(t.program, ".app"):
		return slices.Concat([]string{"/usr/bin/open", "-n", "-a", program, "--args"}, t.flags, argv)
	case t.id == "windows-terminal": // it starts another command at a semicolon, even inside quotes
		argv = slices.Clone(argv)
		for i := range argv {
			argv[i] = strings.ReplaceAll(argv[i], ";", `\;`)
		}
	}
	return slices.Concat([]string{program}, t.flags, argv)
}
