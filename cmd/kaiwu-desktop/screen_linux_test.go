package main

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/godbus/dbus/v5"

	"kaiwu/engine/claudetest"
)

// busConfig starts no service on demand.
const busConfig = `<busconfig><type>session</type><listen>unix:dir=%s</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`

// screen is a real X server with a window manager and a private bus, used with mouse and keyboard.
type screen struct {
	*claudetest.World
	t   *testing.T
	bus *dbus.Conn
}

// newBus returns a screen that has only its bus.
func newBus(t *testing.T, world *claudetest.World) *screen {
	s := &screen{World: world, t: t}
	config := filepath.Join(s.Root, "bus.conf")
	s.WriteFile(config, fmt.Sprintf(busConfig, s.Root))
	address := s.serve("dbus-daemon", "--config-file", config, "--print-address")
	s.Setenv("DBUS_SESSION_BUS_ADDRESS", address)
	var err error
	s.bus, err = dbus.Connect(address)
	s.Check(err)
	t.Cleanup(func() { _ = s.bus.Close() })
	return s
}

func newScreen(t *testing.T) *screen {
	s := newBus(t, claudetest.NewWorld(t))
	s.Setenv("DISPLAY", ":"+s.serve("Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp", "-noreset", "-fbdir", s.Root))
	s.start(s.Command(t.Context(), "openbox"))
	s.xdotool("mousemove", "0", "0") // a button under the pointer has another colour
	s.Eventually("the window manager", func() bool { return s.Run("", "xdotool", "get_num_desktops").Stdout != "" })
	return s
}

// start runs a program until the test ends. The channel closes when it does.
func (s *screen) start(command *exec.Cmd) <-chan struct{} {
	s.t.Helper()
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	command.WaitDelay = claudetest.Patience
	s.Check(command.Start())
	ended := make(chan struct{})
	go func() {
		_ = command.Wait()
		close(ended)
	}()
	s.t.Cleanup(func() { <-ended })
	return ended
}

// serve starts a server and returns the line that it prints when it is ready.
func (s *screen) serve(program string, args ...string) string {
	s.t.Helper()
	server := s.Command(s.t.Context(), program, args...)
	stdout, err := server.StdoutPipe()
	s.Check(err)
	s.start(server)
	line, err := bufio.NewReader(stdout).ReadString('\n')
	s.Check(err)
	return strings.TrimSpace(line)
}

func (s *screen) xdotool(args ...string) {
	s.t.Helper()
	s.Run("", "xdotool", args...).OK()
}

// awaitFront waits until a window that xdotool finds by these arguments has the keyboard.
func (s *screen) awaitFront(search ...string) {
	s.t.Helper()
	s.Eventually(fmt.Sprint(search, " in front"), func() bool {
		front := s.Run("", "xdotool", "getactivewindow").Stdout
		return front != "" && strings.Contains(s.Run("", "xdotool", append([]string{"search"}, search...)...).Stdout, front)
	})
}

func (s *screen) typeLine(line string) {
	s.t.Helper()
	s.xdotool("type", line)
	s.xdotool("key", "Return")
}

// findPatch returns a point in the lowest button-sized patch of this colour.
func (s *screen) findPatch(rgb uint32) (at image.Point, found bool) {
	dump, err := os.ReadFile(filepath.Join(s.Root, "Xvfb_screen0")) // in the format of xwd
	s.Check(err)
	field := func(n int) int { return int(binary.BigEndian.Uint32(dump[4*n:])) }
	width, height, stride, pixels := field(4), field(5), field(12), dump[field(0)+12*field(19):]
	is := func(x, y int) bool { return binary.LittleEndian.Uint32(pixels[y*stride+4*x:])&0xffffff == rgb }
	for y := height - 1; y > 2; y-- {
		for x, run := 0, 0; x < width; x++ {
			if run++; !is(x, y) || !is(x, y-2) {
				run = 0
			} else if run == 40 {
				return image.Pt(x, y-2), true
			}
		}
	}
	return at, false
}

// awaitPatch waits for a patch that is somewhere else than at before.
func (s *screen) awaitPatch(rgb uint32, before image.Point) (at image.Point) {
	s.t.Helper()
	s.Eventually("a button to appear", func() (found bool) {
		at, found = s.findPatch(rgb)
		return found && at != before
	})
	return at
}

func (s *screen) click(at image.Point) {
	s.t.Helper()
	s.xdotool("mousemove", strconv.Itoa(at.X), strconv.Itoa(at.Y), "click", "1")
}

// trayMenu is the menu of a process's tray icon, as a panel reads and clicks it.
type trayMenu struct {
	*screen
	object dbus.BusObject
}

type menuNode struct {
	ID         int32
	Properties map[string]dbus.Variant
	Children   []dbus.Variant
}

func (s *screen) trayOf(pid int) trayMenu {
	return trayMenu{s, s.bus.Object(fmt.Sprintf("org.kde.StatusNotifierItem-%d-1", pid), "/StatusNotifierMenu")}
}

// await returns the item that is reached through labels with these beginnings.
func (m trayMenu) await(path ...string) (id int32) {
	m.t.Helper()
	m.Eventually(fmt.Sprintf("the tray to offer %q", path), func() bool {
		var revision uint32
		var root menuNode
		if m.object.Call("com.canonical.dbusmenu.GetLayout", 0, int32(0), int32(-1), []string{}).Store(&revision, &root) != nil {
			return false
		}
		id = root.find(path)
		return id != 0
	})
	return id
}

func (n menuNode) find(path []string) int32 {
	if len(path) == 0 {
		return n.ID
	}
	for _, variant := range n.Children {
		var child menuNode
		if variant.Store(&child) != nil || child.Properties["visible"].Value() == false {
			continue
		}
		if label, _ := child.Properties["label"].Value().(string); strings.HasPrefix(label, path[0]) {
			return child.find(path[1:])
		}
	}
	return 0
}

func (m trayMenu) press(id int32) {
	m.t.Helper()
	m.Check(m.object.Call("com.canonical.dbusmenu.Event", 0, id, "clicked", dbus.MakeVariant(0), uint32(0)).Err)
}

func (m trayMenu) choose(path ...string) {
	m.t.Helper()
	m.press(m.await(path...))
}
