package main

import (
	"encoding/binary"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"

	"kaiwu/internal/testing/claudetest"
)

var pictures = flag.String("pictures", "", "a folder for pictures of the screen")

// screen is a real X server with a window manager and a private bus, used with mouse and keyboard.
type screen struct {
	*claudetest.World
	t   testing.TB
	bus *dbus.Conn
}

// newBus returns a screen that has only its bus.
func newBus(t testing.TB, world *claudetest.World) *screen {
	s := &screen{World: world, t: t}
	var err error
	s.bus, err = dbus.Connect(s.StartBus())
	s.Check(err)
	t.Cleanup(func() { _ = s.bus.Close() })
	return s
}

func newScreen(t testing.TB) *screen { return newScreenOf(t, image.Pt(1280, 900)) }

func newScreenOf(t testing.TB, size image.Point) *screen {
	s := newBus(t, claudetest.NewWorld(t))
	// With -ardelay, a key does not repeat when a busy machine is slow to let it go.
	s.Setenv("DISPLAY", ":"+s.Serve("Xvfb", "-displayfd", "1", "-screen", "0", fmt.Sprintf("%dx%dx24", size.X, size.Y), "-nolisten", "tcp", "-noreset", "-ardelay", "60000", "-fbdir", s.Root))
	s.Background(s.Command(t.Context(), "openbox"))
	s.xdotool("mousemove", "0", "0") // a button under the pointer has another colour
	s.Eventually("the window manager", func() bool { return s.Run("", "xdotool", "get_num_desktops").Stdout != "" })
	return s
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

// pixels returns the size of the screen, and a way to read the colours that it has now.
func (s *screen) pixels() (size image.Point, at func(x, y int) uint32) {
	dump, err := os.ReadFile(filepath.Join(s.Root, "Xvfb_screen0")) // in the format of xwd
	s.Check(err)
	field := func(n int) int { return int(binary.BigEndian.Uint32(dump[4*n:])) }
	stride, pixels := field(12), dump[field(0)+12*field(19):]
	return image.Pt(field(4), field(5)), func(x, y int) uint32 { return binary.LittleEndian.Uint32(pixels[y*stride+4*x:]) & 0xffffff }
}

func (s *screen) writePicture(file string) {
	size, colour := s.pixels()
	picture := image.NewRGBA(image.Rectangle{Max: size})
	for row := range size.Y {
		for column := range size.X {
			rgb := colour(column, row)
			picture.Set(column, row, color.RGBA{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), 0xff})
		}
	}
	out, err := os.Create(file)
	s.Check(err)
	defer out.Close()
	s.Check(png.Encode(out, picture))
}

// findPatch returns a point in the lowest button-sized patch of this colour.
func (s *screen) findPatch(rgb uint32) (at image.Point, found bool) {
	size, colour := s.pixels()
	for y := size.Y - 1; y > 2; y-- {
		for x, run := 0, 0; x < size.X; x++ {
			if run++; colour(x, y) != rgb || colour(x, y-2) != rgb {
				run = 0
			} else if run == 40 {
				return image.Pt(x, y-2), true
			}
		}
	}
	return at, false
}

// awaitButtons waits until this many white buttons stand side by side on a card of this colour.
func (s *screen) awaitButtons(card uint32, count int) {
	s.t.Helper()
	s.Eventually(fmt.Sprint(count, " buttons"), func() bool {
		size, colour := s.pixels()
		for y := range size.Y {
			buttons, white, onCard := 0, 0, false
			for x := range size.X {
				switch colour(x, y) {
				case 0xffffff:
					white++
				case card:
					if onCard && white > 40 {
						buttons++
					}
					white, onCard = 0, true
				}
			}
			if buttons == count {
				return true
			}
		}
		return false
	})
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
