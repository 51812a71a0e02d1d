package main

import (
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"github.com/godbus/dbus/v5"

	"kaiwu/app/theme"
	"kaiwu/engine/api"
)

// emptyApp is the name under which this executable is the floor: Fyne with one line of text, which names the last key. It is shown only if asked.
const emptyApp = "empty-fyne"

func runEmptyApp() {
	empty := fyneapp.NewWithID(appID + ".empty")
	empty.Settings().SetTheme(theme.Light)
	window := empty.NewWindow("Empty")
	if len(os.Args) > 1 {
		line := canvas.NewText("Empty", theme.Ink.Value())
		window.SetContent(container.NewStack(canvas.NewRectangle(theme.Sidebar.Value()), line))
		window.Canvas().SetOnTypedKey(func(key *fyne.KeyEvent) {
			line.Text = string(key.Name)
			line.Refresh()
		})
		window.Resize(fyne.NewSize(1040, 720))
		window.CenterOnScreen()
		window.Show()
	}
	empty.Run()
}

// lightSidebar is the first thing that shows of either window.
const lightSidebar = 0xf4f5f6

// bench is a desktop on which the app has run before, with two long conversations in Chinese.
type bench struct {
	*screen
	installed *exec.Cmd
}

func newBench(b *testing.B) bench {
	s := newScreen(b)
	s.Runtime = api.SDK
	s.Kaiwu("config", "set", api.KeyLanguage, "zh-CN")
	s.LongConversation("一", 500)
	s.LongConversation("二", 500)
	s.WriteFile(filepath.Join(s.KaiwuHome().Data, "desktop-state.json"), "{}")
	installed := install(s)
	s.Check(os.Link(installed.Path, filepath.Join(s.Bin, emptyApp)))
	return bench{s, installed}
}

// launch starts a program, and returns its process id and a function that ends it.
func (s bench) launch(program string, args ...string) (pid int, end func()) {
	command := s.Command(s.t.Context(), program, args...)
	command.Env = s.installed.Env
	ended := s.Background(command)
	return command.Process.Pid, func() {
		s.Check(command.Process.Kill())
		<-ended
		s.Eventually("the window to go", func() bool { return !s.painted() })
	}
}

// painted reads a few pixels of the frame buffer, so that looking costs next to nothing.
func (s bench) painted() bool {
	dump, err := os.Open(filepath.Join(s.Root, "Xvfb_screen0"))
	s.Check(err)
	defer dump.Close()
	info, err := dump.Stat()
	s.Check(err)
	size, at, pixel := image.Pt(1280, 900), image.Pt(200, 600), make([]byte, 3)
	_, err = dump.ReadAt(pixel, info.Size()-int64(4*((size.Y-at.Y)*size.X-at.X)))
	s.Check(err)
	return int(pixel[2])<<16|int(pixel[1])<<8|int(pixel[0]) == lightSidebar
}

func (s bench) awaitPaint() {
	for deadline := time.Now().Add(time.Minute); !s.painted(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatal("no window was painted")
		}
	}
}

// stat adds up fields of a process's status line, numbered as in proc(5).
func (s bench) stat(pid int, fields ...int) (sum float64) {
	_, rest, _ := strings.Cut(s.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)), ") ")
	for _, field := range fields {
		value, err := strconv.ParseFloat(strings.Fields(rest)[field-3], 64)
		s.Check(err)
		sum += value
	}
	return sum
}

func (s bench) megabytes(pid int) float64 {
	return s.stat(pid, 24) * float64(os.Getpagesize()) / (1 << 20)
}

// settle is how long a program gets to finish starting.
const settle = 3 * time.Second

func BenchmarkWindowUp(b *testing.B) {
	s := newBench(b)
	timed := func(program string, args ...string) float64 {
		start := time.Now()
		_, end := s.launch(program, args...)
		defer end()
		s.awaitPaint()
		return time.Since(start).Seconds() * 1000
	}
	timed("kaiwu-desktop") // the first start lists the system's fonts
	var ours, floor []float64
	for b.Loop() {
		for range 5 {
			ours, floor = append(ours, timed("kaiwu-desktop")), append(floor, timed(emptyApp, "shown"))
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(slices.Sorted(slices.Values(ours))[len(ours)/2], "median-ms")
	b.ReportMetric(slices.Sorted(slices.Values(floor))[len(floor)/2], "floor-median-ms")
}

func BenchmarkIdleInTheTray(b *testing.B) {
	s := newBench(b)
	_, err := s.bus.RequestName("org.kde.StatusNotifierWatcher", dbus.NameFlagDoNotQueue) // as a panel does
	s.Check(err)
	ours, _ := s.launch("kaiwu-desktop")
	floor, _ := s.launch(emptyApp)
	s.trayOf(ours).await("打开 Kaiwu")
	time.Sleep(settle)
	const watched = 20 * time.Second
	for b.Loop() {
		// A hundred ticks are a second, so ticks a second are a percentage of one core.
		oursBefore, floorBefore := s.stat(ours, 14, 15), s.stat(floor, 14, 15)
		time.Sleep(watched)
		b.ReportMetric((s.stat(ours, 14, 15)-oursBefore)/watched.Seconds(), "cpu-%")
		b.ReportMetric((s.stat(floor, 14, 15)-floorBefore)/watched.Seconds(), "floor-cpu-%")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(s.megabytes(ours), "MB")
	b.ReportMetric(s.megabytes(floor), "floor-MB")
}

func BenchmarkMemoryWithAChineseConversation(b *testing.B) {
	s := newBench(b)
	floor, end := s.launch(emptyApp, "shown")
	s.awaitPaint()
	time.Sleep(settle)
	floorMB := s.megabytes(floor)
	end()

	ours, _ := s.launch("kaiwu-desktop")
	s.awaitPaint()
	s.awaitFront("--name", "^Kaiwu$")
	time.Sleep(settle)
	openMB := s.megabytes(ours)
	afterSwitches := func() float64 {
		s.xdotool("key", "--repeat", "200", "--repeat-delay", "150", "ctrl+bracketright")
		time.Sleep(settle)
		return s.megabytes(ours)
	}
	for b.Loop() {
		b.ReportMetric(afterSwitches(), "after-200-switches-MB")
		b.ReportMetric(afterSwitches(), "after-400-switches-MB")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(openMB, "MB")
	b.ReportMetric(floorMB, "floor-MB")
}
