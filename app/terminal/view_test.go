//go:build !windows

package terminal

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"kaiwu/app/inputmethod"
	"kaiwu/app/ui"
	"kaiwu/app/uitest"
	"kaiwu/engine/api"
	"kaiwu/hosts/grid"
)

// seat is a user at a view whose program is a shell script.
type seat struct {
	*uitest.User
	t    *testing.T
	view *View
	// heard is the file that `listen` copies the script's input to.
	heard string
	ends  []error
}

// prelude makes the terminal raw, as an attach does. `show` draws from the top, and `listen` records up to the detach key.
const prelude = `stty raw -echo; show() { printf "\033[?25h\033[H$1"; }; listen() { exec cat >"$HEARD"; }; `

func sitAt(t *testing.T, script string) *seat {
	s := &seat{User: uitest.New(t), t: t, heard: filepath.Join(t.TempDir(), "heard")}
	s.view = New(s.Screen)
	s.view.OnEnded = func(err error) { s.ends = append(s.ends, err) }
	s.Open(s.view)
	s.view.Attach(s.running(script))
	l := s.view.link
	t.Cleanup(l.cut)
	s.Window.Canvas().Focus(s.view)
	return s
}

func (s *seat) running(script string) func(context.Context) (api.AttachCommand, error) {
	command := api.AttachCommand{Argv: []string{"sh", "-c", prelude + script}, Env: []string{"HEARD=" + s.heard}}
	return func(context.Context) (api.AttachCommand, error) { return command, nil }
}

func (s *seat) shows(text string) {
	s.t.Helper()
	s.Await(fmt.Sprintf("%q in the terminal", text), func() bool { return strings.Contains(s.view.Text(), text) })
}

func (s *seat) hears(want string) {
	s.t.Helper()
	var got []byte
	s.Await(fmt.Sprintf("the program to get %q", want), func() bool {
		got, _ = os.ReadFile(s.heard)
		return len(got) >= len(want)
	})
	if string(got) != want {
		s.t.Fatalf("the program got %q, want %q", got, want)
	}
}

func (s *seat) write(text string) {
	for _, character := range text {
		s.view.TypedRune(character)
	}
}

func (s *seat) chord(key fyne.KeyName, held fyne.KeyModifier) {
	s.view.TypedShortcut(&desktop.CustomShortcut{KeyName: key, Modifier: held})
}

func (s *seat) at(x, y int) fyne.PointEvent {
	return fyne.PointEvent{Position: s.view.picture.cornerOf(image.Pt(x, y)).AddXY(2, 2)}
}

func (s *seat) drag(from, to fyne.PointEvent, held fyne.KeyModifier) {
	s.view.MouseDown(&desktop.MouseEvent{PointEvent: from, Button: desktop.MouseButtonPrimary, Modifier: held})
	s.view.Dragged(&fyne.DragEvent{PointEvent: to})
	s.view.DragEnd()
}

func (s *seat) copied() string {
	s.view.press(chord{fyne.KeyInsert, fyne.KeyModifierControl})
	return s.App.Clipboard().Content()
}

func TestKeysPressedBeforeTheAttachIsReadyArriveWholeAndInOrder(t *testing.T) {
	s := sitAt(t, `printf '\033[?2004h\033[>4;2m'; show ready; listen`)
	s.write("你a")
	s.App.Clipboard().SetContent("two\nlines")
	s.view.paste()
	s.view.press(chord{fyne.KeyReturn, fyne.KeyModifierShift})
	s.chord(fyne.KeyK, fyne.KeyModifierControl)
	s.view.Detach()
	s.hears("你a\x1b[200~two\rlines\x1b[201~\x1b[27;2;13~\x0b\x1c")
	if s.ends != nil || s.view.Text() != "" {
		t.Errorf("after detaching it shows %q, and told of %v", s.view.Text(), s.ends)
	}
}

func TestKeysThatNeverArrivedAreShownAndNotReplayed(t *testing.T) {
	s := sitAt(t, `show old; listen`)
	refuse := make(chan struct{})
	s.view.Attach(func(context.Context) (api.AttachCommand, error) {
		<-refuse
		return api.AttachCommand{}, api.EngineGone.Err()
	})
	s.write("rm 我的")
	close(refuse)
	s.Await("the end", func() bool { return s.ends != nil })
	if why := s.Screen.Explain(s.ends[0]); !strings.Contains(why, "engine") || !strings.Contains(why, "did not reach it: rm 我的") {
		t.Errorf("it says %q", why)
	}
	s.write("dropped")
	s.heard += "-again"
	s.view.Attach(s.running(`show new; listen`))
	t.Cleanup(s.view.link.cut)
	s.shows("new")
	s.write(", and so is the rest of the sentence")
	s.Wait(typistsPause)
	s.write("x")
	s.hears("x")
}

func TestAnEnterFromBeforeThePaneOpenedAnswersNothing(t *testing.T) {
	s := sitAt(t, `show old; listen`)
	s.heard += "-again"
	start, asking := make(chan struct{}), s.running(`show 'Delete it?'; listen`)
	s.view.Attach(func(ctx context.Context) (api.AttachCommand, error) {
		<-start
		return asking(ctx)
	})
	t.Cleanup(s.view.link.cut)
	enter := &fyne.KeyEvent{Name: fyne.KeyReturn}
	s.view.KeyDown(enter) // a second tap, ahead of the picture
	s.view.TypedKey(enter)
	close(start)
	s.shows("Delete it?")
	s.view.FocusGained()
	s.view.TypedKey(enter) // the repeat of one that went down elsewhere

	s.view.Suspendable = true
	s.chord(fyne.KeyZ, fyne.KeyModifierControl)
	s.view.KeyDown(enter)
	s.view.TypedKey(enter)
	s.write("x")
	s.hears("\rx")
}

func TestAnAttachThatFailsSaysWhy(t *testing.T) {
	s := sitAt(t, `echo no server running; exit 3`)
	s.Await("the end", func() bool { return s.ends != nil })
	if why := s.Screen.Explain(s.ends[0]); why != "The terminal closed with status 3. no server running" {
		t.Errorf("it says %q", why)
	}
}

func TestWhoseAKeyIs(t *testing.T) {
	const shift, ctrl, alt, cmd = fyne.KeyModifierShift, fyne.KeyModifierControl, fyne.KeyModifierAlt, fyne.KeyModifierSuper
	for pressed, want := range map[chord][3]role{ // on Linux, macOS and Windows
		{fyne.KeyK, ctrl}:         {forProgram, forProgram, forProgram},
		{fyne.KeyC, ctrl}:         {forProgram, forProgram, forProgram},
		{fyne.KeyK, ctrl | shift}: {forApp, forProgram, forApp},
		{fyne.KeyC, ctrl | shift}: {forCopy, forProgram, forCopy},
		{fyne.KeyV, cmd}:          {forApp, forPaste, forApp},
		{fyne.KeyA, shift}:        {forText, forText, forText},
		{fyne.KeyP, alt}:          {forProgram, forText, forProgram},
		{fyne.KeyQ, ctrl | alt}:   {forProgram, forProgram, forText},
		{fyne.KeyReturn, alt}:     {forProgram, forProgram, forProgram},
		{fyne.KeyTab, shift}:      {forProgram, forProgram, forProgram},
		{fyne.KeyPageUp, shift}:   {forHistory, forHistory, forHistory},
	} {
		if got := [3]role{pressed.roleOn("linux"), pressed.roleOn("darwin"), pressed.roleOn("windows")}; got != want {
			t.Errorf("%v is for %v, want %v", pressed, got, want)
		}
	}
}

func TestTheAppKeepsItsKeysWithShiftAndTheProgramGetsThemWithout(t *testing.T) {
	s := sitAt(t, `show ready; listen`)
	acted := 0
	s.Screen.Bind(ui.Keys{Key: fyne.KeyK}, func() { acted++ })
	ofApp := fyne.KeyModifierShortcutDefault
	if ofApp == fyne.KeyModifierControl {
		ofApp |= fyne.KeyModifierShift
	}
	s.chord(fyne.KeyK, ofApp)
	s.chord(fyne.KeyK, fyne.KeyModifierControl)
	if s.hears("\x0b"); acted != 1 {
		t.Errorf("the app acted %d times", acted)
	}
}

func TestSelectingAndCopying(t *testing.T) {
	s := sitAt(t, `show 'see 中文 in src/a.go:12 now   \r\nsecond'; listen`)
	s.shows("second")
	if s.drag(s.at(5, 0), s.at(2, 1), 0); s.copied() != "中文 in src/a.go:12 now\nsec" {
		t.Errorf("a drag from the middle of a wide character copies %q", s.copied())
	}
	for _, want := range []string{"", "src/a.go:12", "see 中文 in src/a.go:12 now"} {
		s.App.Clipboard().SetContent("")
		if s.drag(s.at(14, 0), s.at(14, 0), 0); s.copied() != want {
			t.Errorf("one more click copies %q, want %q", s.copied(), want)
		}
	}
}

func TestAProgramWithTheMouseGetsItUnlessShiftIsHeldAndOnlyThenMayCopy(t *testing.T) {
	s := sitAt(t, `printf '\033[?1002;1006h\033]52;c;dW5hc2tlZA==\a\033]52;c;?\a'; show words; head -c 42 >"$HEARD"; printf '\033]52;c;YXNrZWQ=\a done'; exec cat`)
	s.App.Clipboard().SetContent("secret")
	if s.shows("words"); s.App.Clipboard().Content() != "secret" {
		t.Fatal("output alone has set the clipboard")
	}
	if s.drag(s.at(0, 0), s.at(3, 0), fyne.KeyModifierShift); s.copied() != "word" {
		t.Errorf("a drag with Shift copies %q", s.copied())
	}
	s.view.Scrolled(&fyne.ScrollEvent{PointEvent: s.at(10, 10), Scrolled: fyne.Delta{DY: notch}})
	s.drag(s.at(0, 0), s.at(10, 0), 0)
	s.hears("\x1b[<64;11;11M\x1b[<0;1;1M\x1b[<32;11;1M\x1b[<0;11;1m")
	if s.shows("done"); s.App.Clipboard().Content() != "asked" {
		t.Errorf("after a drag the clipboard has %q", s.App.Clipboard().Content())
	}
}

func TestTheWheelScrollsTheHistoryAndTypingComesBack(t *testing.T) {
	s := sitAt(t, `lines() { seq -f 'line %g.' "$@" | sed 's/$/\r/'; }; show; lines 100; head -c 1 >/dev/null; lines 101 200; listen`)
	s.shows("line 100.")
	s.view.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.Delta{DY: 1000 * notch}})
	if !strings.HasPrefix(s.view.Text(), "line 1.\n") {
		t.Errorf("the top shows %.30q", s.view.Text())
	}
	s.view.link.send(input{encode: func(*grid.Display) string { return "." }})
	s.Await("more output", func() bool { return s.view.history > 100 })
	if !strings.HasPrefix(s.view.Text(), "line 1.\n") {
		t.Errorf("after more output the top shows %.30q", s.view.Text())
	}
	s.write("x")
	s.shows("line 200.")
	s.hears("x")
}

func TestOnlyWebAndMailAddressesCanBeOpened(t *testing.T) {
	display := grid.NewDisplay(30, 5)
	_, _ = display.Write([]byte("见 https://example.com/a/long/path/to/it. x\r\n\x1b]8;;file:///bin/sh\arun\x1b]8;;https://example.com/\a文档\x1b]8;;\a"))
	for at, want := range map[image.Point]string{
		{5, 0}: "https://example.com/a/long/path/to/it", {2, 1}: "https://example.com/a/long/path/to/it",
		{0, 0}: "<nil>", {29, 4}: "<nil>", {1, 2}: "<nil>", {4, 2}: "https://example.com/",
	} {
		if got := fmt.Sprint(addressAt(display, at)); got != want {
			t.Errorf("at %v is %s, want %s", at, got, want)
		}
	}
}

func TestTheProgramGetsTheViewsSizeButNeverNone(t *testing.T) {
	s := sitAt(t, `show ready; while head -c 1 >/dev/null; do show "$(stty size)."; done`)
	s.shows("ready")
	s.view.Resize(fyne.NewSize(2*inset+50*s.view.picture.cell().Width, inset+10*s.view.picture.cell().Height))
	s.write("?")
	s.shows("10 50.")
	s.view.Resize(fyne.NewSize(1, 1))
	if len(s.view.picture.rows) > 0 {
		t.Error("it draws outside itself")
	}
	s.view.link.with(func(display *grid.Display) {
		if cols, rows := display.Size(); cols != leastCols || rows != leastRows {
			t.Errorf("the terminal is %d by %d", cols, rows)
		}
	})
}

func TestACompositionIsDrawnAtTheCaretAndNeverSent(t *testing.T) {
	s := sitAt(t, `show '\r\n> 你\033[?25l'; listen`)
	s.shows("> 你")
	if top, _ := s.view.Caret(); top != s.view.picture.cornerOf(image.Pt(4, 1)) {
		t.Errorf("the caret is at %v", top)
	}
	s.view.Compose(inputmethod.Composition{Text: "好ma", Cursor: 3})
	s.shows("> 你好ma")
	s.view.Compose(inputmethod.Composition{})
	s.write("好")
	if s.hears("好"); strings.Contains(s.view.Text(), "ma") {
		t.Error("the composition stays")
	}
}

func TestLinesAndBlocksLeaveNoGapAtAnyScale(t *testing.T) {
	uitest.New(t)
	for _, scale := range []float32{1, 1.25, 1.5, 2} {
		p := painter{glyphs: glyphsFor(13 * scale), palette: currentPalette()}
		drawn := func(text string) image.Image {
			display := grid.NewDisplay(10, 1)
			_, _ = display.Write([]byte(text))
			return p.paint(content{cells: display.Row(nil, 0)})
		}
		inked := func(picture image.Image, area image.Rectangle) bool {
			for y := area.Min.Y; y < area.Max.Y; y++ {
				for x := area.Min.X; x < area.Max.X; x++ {
					if contrast(solid(picture.At(x, y)), p.palette.paper) < 2 {
						return false
					}
				}
			}
			return true
		}
		cell := p.glyphs.cell
		middle := stencil{cell: cell}.crossing(p.glyphs.stroke).Min
		if !inked(drawn("╭──╮"), image.Rect(cell.X-1, middle.Y, 3*cell.X+1, middle.Y+1)) ||
			!inked(drawn("│"), image.Rect(middle.X, 0, middle.X+1, cell.Y)) ||
			!inked(drawn("▐██▌"), image.Rect(cell.X-1, 0, 3*cell.X+1, cell.Y)) {
			t.Errorf("there is a gap at scale %v", scale)
		}
		missing := fmt.Sprint(drawn("\U0010fffd"))
		for _, sign := range "❯·✢✳✶✻✽⏺⎿⏵⏸✔✗…↑↓⠋中👋" {
			if picture := fmt.Sprint(drawn(string(sign))); picture == missing || picture == fmt.Sprint(drawn("\u00a0")) {
				t.Errorf("%c is missing at scale %v", sign, scale)
			}
		}
	}
}

func TestTextForADarkTerminalCanBeReadInALightOne(t *testing.T) {
	white, orange := color.RGBA{0xff, 0xff, 0xff, 0xff}, color.RGBA{0xd7, 0x77, 0x57, 0xff}
	if got := contrast(readable(white, white), white); got < leastContrast {
		t.Errorf("white on white has a contrast of %.1f", got)
	}
	if got := readable(orange, color.RGBA{A: 0xff}); got != orange {
		t.Errorf("a colour that can be read became %v", got)
	}
}
