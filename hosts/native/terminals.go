package native

import (
	"errors"
	"path"
	"path/filepath"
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
	opens    opener
	// homeDesktop is the desktop that ships this app, as XDG_CURRENT_DESKTOP names it.
	homeDesktop string
}

// Each list is in order of preference: an app that the user installed beats one that came with the system.
var (
	unixTerminals = []terminalApp{
		{id: "xdg-terminal-exec", name: "xdg-terminal-exec", program: "xdg-terminal-exec", opens: withFlags()},
		{id: "ghostty", name: "Ghostty", program: "ghostty", opens: withFlags("-e")},
		{id: "wezterm", name: "WezTerm", program: "wezterm", opens: withFlags("start", "--")},
		{id: "kitty", name: "kitty", program: "kitty", opens: withFlags()},
		{id: "alacritty", name: "Alacritty", program: "alacritty", opens: withFlags("-e")},
		{id: "foot", name: "foot", program: "foot", opens: withFlags()},
		{id: "gnome-terminal", name: "GNOME Terminal", program: "gnome-terminal", opens: withFlags("--"), homeDesktop: "GNOME"},
		{id: "ptyxis", name: "Ptyxis", program: "ptyxis", opens: withFlags("--"), homeDesktop: "GNOME"},
		{id: "gnome-console", name: "GNOME Console", program: "kgx", opens: withFlags("--"), homeDesktop: "GNOME"},
		{id: "konsole", name: "Konsole", program: "konsole", opens: inKonsole, homeDesktop: "KDE"},
		{id: "xfce4-terminal", name: "Xfce Terminal", program: "xfce4-terminal", opens: withFlags("-x"), homeDesktop: "XFCE"},
		{id: "xterm", name: "xterm", program: "xterm", opens: withFlags("-e")},
	}
	macTerminals = []terminalApp{
		{id: "ghostty", name: "Ghostty", program: "Ghostty.app", opens: inMacGhostty},
		{id: "iterm2", name: "iTerm2", program: "iTerm.app", opens: byAppleScript("iTerm", "create window with default profile command job")},
		{id: "wezterm", name: "WezTerm", program: "WezTerm.app", opens: asMacApp("start", "--")},
		{id: "kitty", name: "kitty", program: "kitty.app", opens: asMacApp()},
		{id: "alacritty", name: "Alacritty", program: "Alacritty.app", opens: asMacApp("-e")},
		{id: "warp", name: "Warp", program: "Warp.app", opens: asScriptFile},
		{id: "terminal", name: "Terminal", program: "Terminal.app", opens: byAppleScript("Terminal", `do script "exec " & job`)},
	}
	// Windows has no env(1), so each of these is told to hand on the environment that it is started with.
	windowsTerminals = []terminalApp{
		{id: "wezterm", name: "WezTerm", program: "wezterm-gui.exe", opens: withFlags("start", "--always-new-process", "--")},
		{id: "alacritty", name: "Alacritty", program: "alacritty.exe", opens: withFlags("-e")},
		{id: "windows-terminal", name: "Windows Terminal", program: "wt.exe", opens: inWindowsTerminal},
		{id: "console", name: "Windows Console", program: "conhost.exe", opens: inOwnConsole},
	}
)

// Terminals lists the installed terminal apps, the one that would be detected first.
func (d Desktop) Terminals() []string {
	var ids []string
	for _, app := range d.installed() {
		ids = append(ids, app.id)
	}
	return ids
}

// opening returns the app's name, and how to run job in a new window of it. That is to be started with job.Env added to its environment.
func (d Desktop) opening(choice TerminalChoice, job Job) (app string, how opening, err error) {
	argv := d.withEnvironment(job)
	if len(choice.Custom) > 0 {
		program := d.Find(choice.Custom[0])
		if program == "" {
			return "", opening{}, ErrNoTerminal
		}
		return filepath.Base(program), withFlags(choice.Custom[1:]...)(program, argv), nil
	}
	for _, app := range d.installed() {
		if choice.App == "" || choice.App == app.id {
			return app.name, app.opens(d.Find(app.program), argv), nil
		}
	}
	return "", opening{}, ErrNoTerminal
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
