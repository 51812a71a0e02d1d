//go:build terminals

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/engine/homedir"
	"kaiwu/internal/testing/claudetest"
)

// awkwardName is that of the project, of the folder that Kaiwu is installed in, and of its data folder.
const awkwardName = "我的 项目 it's $HOME"

// realDesktop is what a person does with a display, be it X11 or Wayland.
type realDesktop interface {
	awaitWindow(class string)
	typeLine(line string)
}

// sharedSession is a session, and the app that has it in its tray.
type sharedSession struct {
	*claudetest.Session
	*screen
	desktop realDesktop
	tray    trayMenu
}

func startShared(s *screen, desktop realDesktop) sharedSession {
	s.Setenv(homedir.Variable, filepath.Join(s.Root, awkwardName))
	project := s.Folder(awkwardName)
	s.User.Trust(project)
	session := s.Start("--name", "项目", project)

	app := install(s)
	installed := filepath.Join(s.Bin, awkwardName)
	s.Check(os.Mkdir(installed, 0o700))
	for _, program := range []string{"kaiwu", "kaiwu-desktop"} {
		s.Check(os.Link(filepath.Join(s.Bin, program), filepath.Join(installed, program)))
	}
	app.Path = filepath.Join(installed, "kaiwu-desktop")
	s.Background(app)
	desktop.awaitWindow("Kaiwu")
	return sharedSession{session, s, desktop, s.trayOf(app.Process.Pid)}
}

// converse types a prompt in the window that has the keyboard, and sends one from outside.
func (s sharedSession) converse(window string) {
	line := "Typed in " + window + "!" // with Shift, which terminals encode in several ways
	s.desktop.typeLine(line)
	s.Expect(line)
	s.Idle()
	s.Ask("中文完好")
	if *pictures != "" {
		s.Check(os.MkdirAll(*pictures, 0o755))
		s.writePicture(filepath.Join(*pictures, window+".png"))
	}
}

func (s sharedSession) converseInTerminal(app, class string) {
	s.Kaiwu("config", "set", api.KeyTerminalApp, app)
	s.Kaiwu("config", "set", "language", "zh-CN") // once the tray shows that, the app has both settings
	s.tray.choose("项目", "在终端中打开")
	s.desktop.awaitWindow(class)
	s.Eventually("the terminal to attach", func() bool {
		return slices.ContainsFunc(s.Processes(), func(p claudetest.Process) bool { return strings.HasSuffix(p.CommandLine, "attach-session") })
	})
	s.converse(app)
}

func TestRealDesktopOnX11(t *testing.T) {
	for _, app := range []string{"kitty", "alacritty", "gnome-terminal", "konsole", "xfce4-terminal"} {
		t.Run(app, func(t *testing.T) {
			s := newScreen(t)
			s.Host = "tmux"
			s.Setenv("XDG_RUNTIME_DIR", s.Folder("runtime"))
			shared := startShared(s, x11{s})
			if app == "gnome-terminal" {
				s.startGNOMETerminalServer()
			}
			shared.converseInTerminal(app, app)
		})
	}
}

// startGNOMETerminalServer does what a desktop's bus would. As there, the server has not heard of this Kaiwu's home.
func (s *screen) startGNOMETerminalServer() {
	_, program, _ := strings.Cut(s.ReadFile("/usr/share/dbus-1/services/org.gnome.Terminal.service"), "Exec=")
	server := s.Command(s.t.Context(), strings.Fields(program)[0])
	server.Env = append(server.Env, homedir.Variable+"=")
	s.Background(server)
	s.AwaitService("org.gnome.Terminal")
}

func TestRealDesktopOnWayland(t *testing.T) {
	s := newScreen(t)
	s.Host = "tmux"
	shared := startShared(s, startSway(s))
	shared.tray.choose("项目", "Show")
	shared.converse("xwayland")
	shared.converseInTerminal("foot", "foot")
}

type x11 struct{ *screen }

func (x x11) awaitWindow(class string) { x.awaitFront("--class", class) }

// sway is a Wayland compositor, with Xwayland in it. It runs in a window of the screen, which gives it an ordinary keyboard.
type sway struct {
	*screen
	outerDisplay string
}

// swayConfig opens Xwayland to the test's user, and then writes the names of the displays to a file.
const swayConfig = `xwayland force
output * resolution 1260x860
exec xhost '+si:localuser:#%d' && env > displays.new && mv displays.new displays
`

func startSway(s *screen) sway {
	// Outside the world's own folder, which sway's user may not be able to enter.
	runtime, err := os.MkdirTemp("", "sway")
	s.Check(err)
	s.t.Cleanup(func() { _ = os.RemoveAll(runtime) })
	s.Setenv("XDG_RUNTIME_DIR", runtime)
	config, displays := filepath.Join(runtime, "config"), filepath.Join(runtime, "displays")
	s.Check(os.WriteFile(config, fmt.Appendf(nil, swayConfig, os.Getuid()), 0o644))
	compositor := s.Command(s.t.Context(), "sway", "--config", config)
	compositor.Dir, compositor.Stderr = runtime, os.Stderr
	compositor.Env = append(compositor.Env, "HOME="+runtime, "WLR_BACKENDS=x11", "WLR_RENDERER=pixman")
	if os.Getuid() == 0 { // sway does not run as root
		const nobody = 65534
		s.Check(os.Chown(runtime, nobody, nobody))
		compositor.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	s.Background(compositor)
	s.Eventually("sway", func() bool { _, err := os.Stat(displays); return err == nil })
	s.Eventually("the window of sway", func() bool {
		s.xdotool("set_desktop", "0") // openbox overlooks a window that came while it started, until its next event
		return s.Run("", "xdotool", "getactivewindow").Stdout != ""
	})
	outerDisplay := s.Getenv("DISPLAY")
	for line := range strings.Lines(s.ReadFile(displays)) {
		if name, value, _ := strings.Cut(strings.TrimSpace(line), "="); name == "DISPLAY" || name == "WAYLAND_DISPLAY" || name == "SWAYSOCK" {
			s.Setenv(name, value)
		}
	}
	return sway{s, outerDisplay}
}

type swayNode struct {
	Focused bool
	AppID   string                 `json:"app_id"`
	X11     struct{ Class string } `json:"window_properties"`
	Nodes   []swayNode
}

func (n swayNode) hasInFront(class string) bool {
	return (n.Focused && n.AppID+n.X11.Class == class) || slices.ContainsFunc(n.Nodes, func(child swayNode) bool { return child.hasInFront(class) })
}

func (s sway) awaitWindow(class string) {
	s.Eventually(class+" in front", func() bool {
		var tree swayNode
		s.Check(json.Unmarshal([]byte(s.Run("", "swaymsg", "--type", "get_tree").OK()), &tree))
		return tree.hasInFront(class)
	})
}

func (s sway) typeLine(line string) {
	s.Run("", "env", "DISPLAY="+s.outerDisplay, "xdotool", "type", line+"\r").OK()
}
