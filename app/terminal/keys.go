package terminal

import (
	"runtime"
	"time"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	uv "github.com/charmbracelet/ultraviolet"

	"kaiwu/app/ui"
	"kaiwu/hosts/grid"
)

const (
	// Fyne takes keys and then draws, 60 times a second. An echo that comes just after that waits for the next frame,
	// so a key holds the frame up for as long as an echo usually takes, and at most once in a frame.
	echoPatience = 8 * time.Millisecond
	frame        = time.Second / 60
	// typistsPause is the silence that ends a sentence.
	typistsPause = time.Second
)

var namedKeys = map[fyne.KeyName]rune{
	fyne.KeyReturn: uv.KeyEnter, fyne.KeyEnter: uv.KeyEnter, fyne.KeyTab: uv.KeyTab, fyne.KeyBackspace: uv.KeyBackspace, fyne.KeyEscape: uv.KeyEscape,
	fyne.KeyUp: uv.KeyUp, fyne.KeyDown: uv.KeyDown, fyne.KeyLeft: uv.KeyLeft, fyne.KeyRight: uv.KeyRight,
	fyne.KeyHome: uv.KeyHome, fyne.KeyEnd: uv.KeyEnd, fyne.KeyPageUp: uv.KeyPgUp, fyne.KeyPageDown: uv.KeyPgDown,
	fyne.KeyInsert: uv.KeyInsert, fyne.KeyDelete: uv.KeyDelete,
	fyne.KeyF1: uv.KeyF1, fyne.KeyF2: uv.KeyF2, fyne.KeyF3: uv.KeyF3, fyne.KeyF4: uv.KeyF4, fyne.KeyF5: uv.KeyF5, fyne.KeyF6: uv.KeyF6,
	fyne.KeyF7: uv.KeyF7, fyne.KeyF8: uv.KeyF8, fyne.KeyF9: uv.KeyF9, fyne.KeyF10: uv.KeyF10, fyne.KeyF11: uv.KeyF11, fyne.KeyF12: uv.KeyF12,
}

// chord is a key with the modifiers that were held.
type chord struct {
	key  fyne.KeyName
	held fyne.KeyModifier
}

// role is whose a chord is.
type role int

const (
	forProgram role = iota
	// forText is a chord that writes a character, which arrives by itself.
	forText
	forApp
	forCopy
	forPaste
	forHistory
)

// roleOn decides whose a chord is on a system. On a Mac the app's keys have Cmd, which no terminal program uses.
// Elsewhere they have Ctrl and Shift, because the program needs Ctrl alone.
func (c chord) roleOn(system string) role {
	const shift, ctrl, alt = fyne.KeyModifierShift, fyne.KeyModifierControl, fyne.KeyModifierAlt
	_, named := namedKeys[c.key]
	ofApp := c.held == ctrl|shift
	if system == "darwin" {
		ofApp = c.held&fyne.KeyModifierSuper != 0
	}
	switch {
	case ofApp && c.key == fyne.KeyC, c == chord{fyne.KeyInsert, ctrl}:
		return forCopy
	case ofApp && c.key == fyne.KeyV, c == chord{fyne.KeyInsert, shift}:
		return forPaste
	case ofApp, c.held&fyne.KeyModifierSuper != 0:
		return forApp
	case c.held == shift && (c.key == fyne.KeyPageUp || c.key == fyne.KeyPageDown):
		return forHistory
	case named:
		return forProgram
	// Option writes characters on a Mac, and on Windows AltGr is reported as Ctrl and Alt.
	case c.held&^shift == 0, system == "darwin" && c.held&^shift == alt, system == "windows" && c.held&^shift == ctrl|alt:
		return forText
	}
	return forProgram
}

// code returns the key as a terminal knows it, or 0.
func (c chord) code() rune {
	switch name := []rune(c.key); {
	case c.key == fyne.KeySpace:
		return ' '
	case len(name) == 1:
		return unicode.ToLower(name[0])
	}
	return namedKeys[c.key]
}

func modifiers(held fyne.KeyModifier) (all grid.Modifiers) {
	for theirs, ours := range map[fyne.KeyModifier]grid.Modifiers{fyne.KeyModifierShift: grid.Shift, fyne.KeyModifierAlt: grid.Alt, fyne.KeyModifierControl: grid.Ctrl} {
		if held&theirs != 0 {
			all |= ours
		}
	}
	return all
}

// heldNow returns the modifiers that are down. Fyne gives them with neither a plain key nor a moving mouse.
func heldNow() fyne.KeyModifier {
	if driver, ok := fyne.CurrentApp().Driver().(desktop.Driver); ok {
		return driver.CurrentKeyModifiers()
	}
	return 0
}

// AcceptsTab implements fyne.Tabbable.
func (*View) AcceptsTab() bool { return true }

// TypedRune implements fyne.Focusable.
func (v *View) TypedRune(character rune) {
	v.enter(input{string(character), func(*grid.Display) string { return string(character) }})
}

// TypedKey implements fyne.Focusable. Any modifier but Shift makes a key a shortcut.
func (v *View) TypedKey(key *fyne.KeyEvent) {
	if namedKeys[key.Name] == uv.KeyEnter && v.isBlind() {
		return
	}
	v.press(chord{key.Name, heldNow() & fyne.KeyModifierShift})
}

// isBlind reports whether an Enter now would act on a screen that the user has not seen. That is so for one
// that is still held from sending a command, and for one that comes, with no text before it, ahead of the first picture.
func (v *View) isBlind() (blind bool) {
	if v.link != nil && !v.hasTyped {
		v.link.with(func(display *grid.Display) { blind = !display.Begun() })
	}
	return blind || !v.hasTyped && v.lastDown == ""
}

// TypedShortcut implements fyne.Shortcutable.
func (v *View) TypedShortcut(shortcut fyne.Shortcut) {
	keys, ok := shortcut.(fyne.KeyboardShortcut)
	if !ok {
		return
	}
	pressed := chord{keys.Key(), keys.Mod()}
	// Fyne reports Shift+Insert and Shift+Delete as if they were Ctrl+V and Ctrl+X.
	if _, custom := shortcut.(*desktop.CustomShortcut); !custom && heldNow() == fyne.KeyModifierShift {
		pressed = chord{map[fyne.KeyName]fyne.KeyName{fyne.KeyV: fyne.KeyInsert, fyne.KeyX: fyne.KeyDelete}[keys.Key()], fyne.KeyModifierShift}
	}
	// It also reports Ctrl+Insert as Ctrl+C, which would interrupt the program.
	if pressed.key == fyne.KeyC && v.lastDown == fyne.KeyInsert {
		pressed.key = fyne.KeyInsert
	}
	v.press(pressed)
}

// KeyDown implements desktop.Keyable.
func (v *View) KeyDown(key *fyne.KeyEvent) { v.lastDown = key.Name }

// KeyUp implements desktop.Keyable.
func (*View) KeyUp(*fyne.KeyEvent) {}

func (v *View) press(c chord) {
	switch c.roleOn(runtime.GOOS) {
	case forText:
		return
	case forCopy:
		v.pointer.copy()
		return
	case forPaste:
		v.paste()
		return
	case forHistory:
		if pages := map[fyne.KeyName]int{fyne.KeyPageUp: 1, fyne.KeyPageDown: -1}; v.scroll(pages[c.key] * (len(v.picture.rows) - 1)) {
			return
		}
	case forApp:
		if v.act(c) {
			v.lastInput = time.Time{} // what follows is a new sentence
			return
		}
	}
	if v.Suspendable && c == (chord{fyne.KeyZ, fyne.KeyModifierControl}) {
		return
	}
	if code := c.code(); code != 0 {
		v.enter(input{encode: func(display *grid.Display) string { return display.Key(code, modifiers(c.held)) }})
	}
}

// act reports whether the chord is dealt with. One with Ctrl and Shift that the app has no use for is the program's.
func (v *View) act(c chord) bool {
	keys := ui.Keys{Key: c.key, Shift: c.held&fyne.KeyModifierShift != 0}
	if c.held&fyne.KeyModifierSuper == 0 {
		return v.screen.Act(keys) || v.screen.Act(ui.Keys{Key: c.key})
	}
	if c.held&^fyne.KeyModifierShift == fyne.KeyModifierShortcutDefault {
		v.screen.Act(keys)
	}
	return true
}

func (v *View) paste() {
	if text := fyne.CurrentApp().Clipboard().Content(); text != "" {
		v.enter(input{text, func(display *grid.Display) string { return display.Paste(text) }})
	}
}

// enter sends what the user typed, and shows the place where it goes.
func (v *View) enter(in input) {
	now := v.screen.Now()
	v.cutOff = v.cutOff && now.Sub(v.lastInput) < typistsPause
	v.lastInput, v.hasTyped = now, true
	if v.OnInput(); v.link == nil || v.link.isOver() {
		v.cutOff = true
	}
	if v.cutOff {
		return
	}
	v.back, v.pointer.selection = 0, selection{}
	select {
	case <-v.link.drawn:
	default:
	}
	v.link.send(in)
	if time.Since(v.lastEchoWait) > frame/2 {
		select {
		case <-v.link.drawn:
		case <-time.After(echoPatience):
		}
		v.lastEchoWait = time.Now()
	}
	v.look()
}

// scroll moves up through the history, or down for a negative number of rows. It reports whether there is any.
func (v *View) scroll(rows int) (hasHistory bool) {
	if v.link != nil {
		v.link.with(func(display *grid.Display) { hasHistory = display.History() > 0 })
	}
	v.look() // what has arrived so far must not count as scrolled past
	v.back = max(v.back+rows, 0)
	v.look()
	return hasHistory
}
