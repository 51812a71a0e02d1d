package main

import (
	"bytes"
	"fmt"
	"image"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"
	"golang.org/x/sys/unix"

	"kaiwu/internal/testing/claudetest"
)

// The keys of Xvfb's keyboard.
const keyX, keyBackspace, keyReturn = 53, 22, 36

// paneBench presses keys through the X server itself, and watches its frame buffer.
type paneBench struct {
	bench
	x       *xgb.Conn
	size    image.Point
	pixels  []byte
	session *claudetest.Session
}

func newPaneBench(b *testing.B, size image.Point) paneBench {
	s := newScreenOf(b, size)
	p := paneBench{bench: bench{s, install(s)}, size: size, session: s.Start()}
	s.Check(os.Link(p.installed.Path, filepath.Join(s.Bin, emptyApp)))
	s.WriteFile(filepath.Join(s.Home, ".config", "fyne", "settings.json"), `{"no_animations": true}`) // as the app is built: the caret does not blink
	var err error
	xgb.Logger = log.New(io.Discard, "", 0) // it remarks on a server that asks for no password
	p.x, err = xgb.NewConnDisplay(s.Getenv("DISPLAY"))
	s.Check(err)
	b.Cleanup(p.x.Close)
	s.Check(xtest.Init(p.x))
	dump, err := os.Open(filepath.Join(s.Root, "Xvfb_screen0"))
	s.Check(err)
	defer dump.Close()
	info, err := dump.Stat()
	s.Check(err)
	whole, err := unix.Mmap(int(dump.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_SHARED)
	s.Check(err)
	b.Cleanup(func() { _ = unix.Munmap(whole) })
	p.pixels = whole[len(whole)-4*size.X*size.Y:]
	b.ReportMetric(0, "ns/op")
	return p
}

// open starts a program, and returns when its window has this size and is at rest.
func (p paneBench) open(size image.Point, title, program string, args ...string) (pid int, end func()) {
	command := p.Command(p.t.Context(), program, args...)
	command.Env = p.installed.Env
	ended := p.Background(command)
	p.awaitFront("--name", title)
	time.Sleep(time.Second) // Fyne sizes and centres a window just after it shows
	p.xdotool("getactivewindow", "windowmove", "10", "10", "windowsize", fmt.Sprint(size.X), fmt.Sprint(size.Y))
	time.Sleep(settle)
	return command.Process.Pid, func() {
		p.Check(command.Process.Kill())
		<-ended
	}
}

// openPane has the pane on one side, with the keyboard in it.
func (p paneBench) openPane(size image.Point, side string, keys ...string) (pid int, end func()) {
	p.WriteFile(filepath.Join(p.KaiwuHome().Data, "desktop-state.json"), `{"pane_layout":{"side":"`+side+`"}}`)
	pid, end = p.open(size, "^Kaiwu$", "kaiwu-desktop")
	p.xdotool(append([]string{"key"}, keys...)...)
	time.Sleep(settle)
	return pid, end
}

func (p paneBench) press(key byte) {
	xtest.FakeInput(p.x, xproto.KeyPress, key, 0, 0, 0, 0, 0)
	p.Check(xtest.FakeInputChecked(p.x, xproto.KeyRelease, key, 0, 0, 0, 0, 0).Check())
}

func (p paneBench) row(y int) []byte { return p.pixels[4*y*p.size.X:][:4*p.size.X] }

// lowestChange presses a key, and returns a row of pixels in the middle of the lowest line of text that it changes.
func (p paneBench) lowestChange(key byte) int {
	before := slices.Clone(p.pixels)
	p.press(key)
	time.Sleep(time.Second)
	for y := p.size.Y - 1; y > 0; y-- {
		if !bytes.Equal(p.row(y), before[4*y*p.size.X:][:4*p.size.X]) {
			return y - 4
		}
	}
	p.t.Fatal("the key changed nothing")
	return 0
}

func (p paneBench) until(done func() bool) {
	for start := time.Now(); !done(); time.Sleep(200 * time.Microsecond) {
		if time.Since(start) > 2*time.Minute {
			p.t.Fatal("the screen did not change")
		}
	}
}

// latency returns the median milliseconds from a key to the change of a row of pixels. It presses Backspace and X in turn.
func (p paneBench) latency(y int) float64 {
	times := make([]float64, 60)
	for i := range times {
		time.Sleep(100*time.Millisecond + rand.N(17*time.Millisecond)) // anywhere within a frame
		before, start := slices.Clone(p.row(y)), time.Now()
		p.press([]byte{keyBackspace, keyX}[i%2])
		p.until(func() bool { return !bytes.Equal(p.row(y), before) })
		times[i] = time.Since(start).Seconds() * 1000
	}
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

func (p paneBench) floor(size image.Point) float64 {
	_, end := p.open(size, "^Empty$", emptyApp, "shown")
	defer end()
	return p.latency(p.lowestChange(keyX))
}

var usualWindow, usualScreen = image.Pt(1040, 720), image.Pt(1280, 900)

func BenchmarkPaneKey(b *testing.B) {
	p := newPaneBench(b, usualScreen)
	for b.Loop() {
		b.ReportMetric(p.floor(usualWindow), "floor-ms")
		_, end := p.openPane(usualWindow, "under", "ctrl+shift+t")
		p.press(keyX) // the first one also changes the hints below the box
		time.Sleep(time.Second)
		y := p.lowestChange(keyX)
		b.ReportMetric(p.latency(y), "ms")

		p.xdotool("key", "ctrl+u")
		p.session.Begin(strings.Repeat("@say 一行正在输出的回答 and some more of it\n@sleep 80\n", 200) + "@gate never")
		time.Sleep(time.Second)
		p.press(keyX)
		p.press(keyX)
		time.Sleep(time.Second)
		b.ReportMetric(p.latency(y), "streaming-ms")
		p.session.Do("interrupt")
		end()
	}
}

func BenchmarkPaneFullRedraw(b *testing.B) {
	const cols, rows = 200, 50
	window := image.Pt(1860, 970)
	p := newPaneBench(b, image.Pt(1900, 1020))
	var pages [2]string
	for i := range pages {
		for y := range rows {
			pages[i] += fmt.Sprintf("\x1b[%d;1H\x1b[38;5;%dm%s", y+1, 20+y+i, strings.Repeat([]string{"lorem 文本", "ipsum_dolo"}[(y+i)%2], cols/10))
		}
		p.WriteFile(p.Path(fmt.Sprint("page", i)), pages[i])
	}
	for b.Loop() {
		b.ReportMetric(p.floor(usualWindow), "floor-ms")
		b.ReportMetric(p.floor(window), "same-size-floor-ms")
		_, end := p.openPane(window, "filling", "ctrl+shift+g")
		p.typeLine(`stty size >size; p=("$(<page0)" "$(<page1)"); stty raw -echo; while read -rN1; do printf %s "${p[++n%2]}"; done`)
		time.Sleep(time.Second)
		var height, width int
		if _, _ = fmt.Sscan(p.ReadFile(p.Path("size")), &height, &width); width < cols || height < rows {
			b.Fatalf("the pane has only %d by %d cells", width, height)
		}
		p.press(keyX)
		time.Sleep(time.Second)
		b.ReportMetric(p.latency(p.lowestChange(keyX)), "ms")
		end()
	}
}

func BenchmarkPaneFlood(b *testing.B) {
	p := newPaneBench(b, usualScreen)
	var text bytes.Buffer
	for n := 0; text.Len() < 50<<20; n++ {
		fmt.Fprintf(&text, "%8d  func (s *Server) handle(request Request) error { // 第 %d 行%s\n", n, n, strings.Repeat(" more", n%5))
	}
	p.WriteFile(p.Path("big"), text.String())
	// The end is when the screen has taken a colour that is printed after the file.
	seconds := func() float64 {
		p.xdotool("type", `cat big; printf '\e[48;2;1;2;3m%9000s' .; read`)
		start := time.Now()
		p.press(keyReturn)
		p.until(func() bool { return bytes.Contains(p.row(usualWindow.Y-100), []byte{3, 2, 1}) })
		return time.Since(start).Seconds()
	}
	for b.Loop() {
		_, end := p.open(image.Pt(800, 660), "^xterm$", "env", "LANG=C.UTF-8", "xterm", "-T", "xterm", "-fa", "Monospace", "-fs", "10", "-e", "bash", "--norc")
		b.ReportMetric(seconds(), "xterm-s")
		end()
		_, end = p.openPane(usualWindow, "filling", "ctrl+shift+g")
		b.ReportMetric(seconds(), "s")
		end()
	}
}

func BenchmarkPaneIdle(b *testing.B) {
	p := newPaneBench(b, usualScreen)
	for b.Loop() {
		pid, end := p.openPane(usualWindow, "under", "shift")
		percent := func() float64 { // a hundred ticks are a second
			const watched = 20 * time.Second
			before := p.stat(pid, 14, 15)
			time.Sleep(watched)
			return (p.stat(pid, 14, 15) - before) / watched.Seconds()
		}
		b.ReportMetric(percent(), "closed-cpu-%")
		p.xdotool("key", "ctrl+shift+t")
		time.Sleep(settle)
		b.ReportMetric(percent(), "open-cpu-%")
		end()
	}
}
