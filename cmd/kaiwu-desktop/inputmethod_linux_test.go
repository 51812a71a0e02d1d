package main

import (
	"context"
	"flag"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

var (
	prompts = flag.Int("prompts", len(typings), "how many prompts to type through each input method")
	scale   = flag.Int("scale", 1, "how much the app is enlarged in the tests of input methods")
)

// inputMethod is a real one, set up for pinyin.
type inputMethod struct {
	// name is its name in XMODIFIERS, and class that of its window of candidates.
	name, class string
	// inline is how wide a composition of two characters is in the field, or 0 if the input method draws it.
	inline int
	// files are below ~/.config.
	files   map[string]string
	command []string
	// remote prints its state. With the arguments of choosePinyin it changes that to pinyin.
	remote, choosePinyin []string
	pinyin               string
}

var fcitx5 = inputMethod{
	name: "fcitx", class: "fcitx",
	files: map[string]string{
		"fcitx5/config": "[Behavior]\nActiveByDefault=True\n",
		"fcitx5/profile": "[Groups/0]\nName=Default\nDefault Layout=us\nDefaultIM=pinyin\n" +
			"[Groups/0/Items/0]\nName=keyboard-us\n[Groups/0/Items/1]\nName=pinyin\n[GroupOrder]\n0=Default\n",
	},
	command: []string{"fcitx5", "--disable=cloudpinyin,notifications,wayland", "--verbose=*=2"},
	remote:  []string{"fcitx5-remote"}, choosePinyin: []string{"-o"}, pinyin: "2",
}

var ibus = inputMethod{
	name: "ibus", class: "ibus-ui-gtk3", inline: 28,
	command: []string{"ibus-daemon", "--xim", "--config=/usr/libexec/ibus-memconf", "--emoji-extension=disable"},
	remote:  []string{"ibus", "engine"}, choosePinyin: []string{"libpinyin"}, pinyin: "libpinyin",
}

// writer types through an input method into the app, which shows one session.
type writer struct {
	*screen
	method  inputMethod
	session *claudetest.Session
	scale   int
	// stopMethod returns once the input method has ended.
	stopMethod func()
}

// newWriter starts the app before the input method, as may happen at login.
func newWriter(t *testing.T, method inputMethod, scale int) *writer {
	w := &writer{screen: newScreenOf(t, image.Pt(1280, 1000).Mul(scale)), method: method, scale: scale}
	w.Setenv("XMODIFIERS", "@im="+method.name)
	w.Setenv("GSETTINGS_BACKEND", "memory")
	w.Setenv("FYNE_SCALE", strconv.Itoa(scale))
	w.WriteFile(filepath.Join(w.Home, ".config", "fyne", "settings.json"), `{"no_animations": true}`) // as the app is built: the caret does not blink
	for name, content := range method.files {
		w.WriteFile(filepath.Join(w.Home, ".config", name), content)
	}
	w.Kaiwu("config", "set", api.KeyTerminalApp, api.TerminalCustom) // so the first page of the settings has a field
	w.session = w.Start()
	w.Background(install(w.screen))
	w.awaitFront("--name", "^Kaiwu$")
	w.awaitCaret(anywhere)
	w.startMethod()
	return w
}

func (w *writer) startMethod() {
	w.t.Helper()
	ctx, stop := context.WithCancel(w.t.Context())
	ended := w.Background(w.Command(ctx, w.method.command[0], w.method.command[1:]...))
	w.stopMethod = func() { stop(); <-ended }
	remote := func(args []string) string { // it fails until the input method is up
		return strings.TrimSpace(w.Run("", w.method.remote[0], slices.Concat(w.method.remote[1:], args)...).Stdout)
	}
	w.Eventually("pinyin to be composed", func() bool {
		if remote(nil) != w.method.pinyin {
			remote(w.method.choosePinyin)
			return false
		}
		_, shown := w.candidates()
		if !shown {
			w.write("a")
		}
		return shown
	})
	w.write("<Escape><ctrl+a><BackSpace>")
	w.awaitNoCandidates()
}

// write presses a key every 8 ms. A name in angle brackets is one key.
func (w *writer) write(keys string) {
	w.t.Helper()
	args := []string{"key", "--delay", "8"}
	for _, part := range strings.Split(strings.NewReplacer(" ", "<space>", ",", "<comma>").Replace(keys), ">") {
		letters, name, named := strings.Cut(part, "<")
		if args = append(args, strings.Split(letters, "")...); named {
			args = append(args, name)
		}
	}
	w.xdotool(args...)
}

// candidates returns the top left corner of the input method's window, if it shows.
func (w *writer) candidates() (corner image.Point, shown bool) {
	var id int
	geometry := w.Run("", "xdotool", "search", "--onlyvisible", "--class", w.method.class, "getwindowgeometry", "--shell").Stdout
	_, err := fmt.Sscanf(geometry, "WINDOW=%d\nX=%d\nY=%d", &id, &corner.X, &corner.Y)
	return corner, err == nil
}

func (w *writer) awaitNoCandidates() {
	w.t.Helper()
	w.Eventually("the candidates to go", func() bool { _, shown := w.candidates(); return !shown })
}

// caret finds the foot of the caret among the pixels: a thin upright line in the accent colour, as high as a line of text.
func (w *writer) caret() (foot image.Point, found bool) {
	size, colour := w.pixels()
	for x := 0; x < size.X-4; x++ {
		for y, run := 0, 0; y < size.Y; y++ {
			if colour(x, y) == accent && colour(x+4, y) != accent {
				run++
				continue
			}
			if run >= 17*w.scale && run <= 22*w.scale && colour(max(x-4, 0), y-run/2) != accent && !w.turns(colour, x, y) {
				return image.Pt(x, y), true
			}
			run = 0
		}
	}
	return foot, false
}

// turns tells the side of a field's border from the caret: below its end, it bends into the bottom edge.
func (w *writer) turns(colour func(x, y int) uint32, x, y int) bool {
	for below := y; below < y+8*w.scale; below++ {
		if colour(x+12*w.scale, below) == accent && colour(x-12*w.scale, below) != accent ||
			colour(x-12*w.scale, below) == accent && colour(x+12*w.scale, below) != accent {
			return true
		}
	}
	return false
}

func anywhere(image.Point) bool { return true }

func (w *writer) awaitCaret(settled func(foot image.Point) bool) (foot image.Point) {
	w.t.Helper()
	w.Eventually("the caret", func() (found bool) {
		foot, found = w.caret()
		return found && settled(foot)
	})
	return foot
}

// expectCandidatesAtCaret waits until they hang from where a composition of two characters begins, and returns that place.
func (w *writer) expectCandidatesAtCaret(where string, settled func(foot image.Point) bool) (foot image.Point) {
	w.t.Helper()
	var corner image.Point
	defer func() {
		w.t.Logf("%s: the caret's foot is at %v, and the candidates at %v", where, foot, corner)
		w.saveScreenshot(where)
	}()
	w.Eventually("the candidates to be at the caret", func() bool {
		var found, shown bool
		foot, found = w.caret()
		foot.X -= w.method.inline * w.scale
		corner, shown = w.candidates()
		return found && shown && settled(foot) && corner.Sub(foot).In(image.Rect(-3, -3, 4, 13)) // fcitx5 leaves a gap
	})
	return foot
}

func (w *writer) saveScreenshot(name string) {
	if *pictures == "" {
		return
	}
	w.Check(os.MkdirAll(*pictures, 0o755))
	w.writePicture(filepath.Join(*pictures, fmt.Sprintf("%s-%dx-%s.png", w.method.name, w.scale, name)))
}

// typings has the keys of each kind of prompt, and what they write. Each goes on with a number and Enter.
var typings = []struct{ keys, text string }{
	{"nihao shijie ,zhongwen ", "你好世界，中文"},
	{"nihao git<Return>shijie make<Return>", "你好git世界make"},                    // Enter keeps the letters
	{"nihao shijiex<BackSpace> a<BackSpace>zhongwen<Escape>", "你好世界"},          // Backspace and Esc are the input method's
	{"nihao shijie<Left><Left><Up><Down><Right><Home><Escape>xiexie ", "你好谢谢"}, // so are the arrows
	{"nihao <shift+Return>12<Left>3<End>4<BackSpace>shijie ", "你好\n132世界"},     // but not between compositions
	{"nihao <Shift_L>ok<Shift_L>", "你好ok"},                                     // Shift alone changes the language, and is not held afterwards
}

func (w *writer) typePrompts() {
	for n := range *prompts {
		typing, number := typings[n%len(typings)], strconv.Itoa(n)
		if n/len(typings)%2 == 0 {
			w.write(number + typing.keys + "<Return>")
			w.Expect(number + typing.text)
		} else {
			w.write(typing.keys + number + "<Return>")
			w.Expect(typing.text + number)
		}
		w.session.Idle()
	}
}

// after is true of a caret that is two characters or more beyond start.
func (w *writer) after(start image.Point) func(image.Point) bool {
	return func(foot image.Point) bool { return foot.X > start.X+20*w.scale }
}

func (w *writer) followTheCaret() {
	w.xdotool("getactivewindow", "windowmove", "--sync", "40", "30")
	start := w.awaitCaret(anywhere)
	w.write("nihao shiji")
	first := w.expectCandidatesAtCaret("composer", w.after(start))
	w.xdotool("getactivewindow", "windowmove", "--sync", "100", "60")
	w.write("e") // IBus moves its candidates only when they change
	moved := w.expectCandidatesAtCaret("moved", func(foot image.Point) bool { return foot.Y == first.Y+30 })

	w.write(" " + strings.Repeat("<shift+Return>", 10) + strings.Repeat("1234567890", 11) + "zhongwen")
	w.expectCandidatesAtCaret("wrapped-and-scrolled", w.after(moved))
	w.write("<Escape><ctrl+a><BackSpace>")
}

// blockCursor finds the foot of the cursor that Claude draws: a cell that is filled with ink.
func (w *writer) blockCursor() (foot image.Point, found bool) {
	const ink = 0x1d2226
	size, colour := w.pixels()
	for x := range size.X - 8*w.scale {
		for y, run := 0, 0; y < size.Y; y++ {
			if colour(x, y) == ink && colour(x+7*w.scale, y) == ink {
				run++
			} else if run >= 16*w.scale {
				return image.Pt(x, y), true
			} else {
				run = 0
			}
		}
	}
	return foot, false
}

func (w *writer) writeInThePane() {
	w.t.Log("in the pane, the candidates follow Claude's cursor")
	w.write("<ctrl+shift+t>1")
	w.awaitOnClaudesScreen(w.session, "❯\u00a01")
	w.write("nihao shijie ")
	w.awaitOnClaudesScreen(w.session, "1你好世界")
	w.Eventually("the candidates to be at the cursor", func() bool { // the pane may show the cursor later than the engine knows of it
		foot, found := w.blockCursor()
		w.write("zhongwen")
		var corner image.Point
		w.Eventually("the candidates", func() (shown bool) { corner, shown = w.candidates(); return shown })
		if found && corner.Sub(foot).In(image.Rect(-3, -3, 4, 13)) {
			return true
		}
		w.write("<Escape>")
		w.awaitNoCandidates()
		return false
	})
	w.saveScreenshot("pane")
	w.write("<Escape>git<Return><Return>")
	w.Expect("1你好世界git")
	w.session.Idle()
	w.write("<ctrl+shift+t>")
}

func TestTypingThroughAnInputMethod(t *testing.T) {
	for _, method := range []inputMethod{fcitx5, ibus} {
		t.Run(method.name, func(t *testing.T) {
			t.Parallel()
			w := newWriter(t, method, *scale)
			w.typePrompts()
			w.followTheCaret()

			t.Log("the Esc that ends a composition leaves a dialog open, and the next closes it")
			w.write("<ctrl+k>")
			start := w.awaitCaret(func(foot image.Point) bool { return foot.Y < 500*w.scale })
			w.write("ni<Escape>shijie zhongwen")
			w.expectCandidatesAtCaret("dialog", w.after(start))
			w.write("<Escape><Escape>nihao <Return>")
			w.Expect("你好")
			w.session.Idle()

			t.Log("a composition that begins on a button goes to the composer")
			w.awaitCaret(anywhere)
			w.write("<shift+Tab>")
			w.Eventually("the caret to go", func() bool { _, found := w.caret(); return !found })
			w.write("xiexie")
			w.expectCandidatesAtCaret("unfocused", anywhere)
			w.write(" <Return>")
			w.Expect("谢谢")
			w.session.Idle()

			w.writeInThePane()

			t.Log("another window has candidates of its own")
			w.write("<ctrl+comma>")
			w.awaitFront("--name", "^Kaiwu Settings$")
			w.write("<shift+Tab><shift+Tab><shift+Tab>") // back to the terminal's command
			w.awaitCaret(anywhere)
			w.write("zhongwen")
			w.expectCandidatesAtCaret("settings", anywhere)
			w.write("<Escape><ctrl+w>")
			w.awaitFront("--name", "^Kaiwu$")

			t.Log("typing goes on without the input method, and through it again once it is back")
			w.stopMethod()
			w.write("plain<Return>")
			w.Expect("plain")
			w.session.Idle()
			w.startMethod()
			w.write("xiexie <Return>")
			w.Expect("谢谢")
		})
	}
}
