package grid

import (
	"fmt"
	"strings"
	"unicode"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// Modifiers are the keys that are held, with the values that terminals give them.
type Modifiers int

// The modifiers.
const (
	Shift Modifiers = 1 << iota
	Alt
	Ctrl
)

// letterKeys are sent as a sequence that ends in a letter, and tildeKeys as a number and a tilde.
var (
	letterKeys = map[rune]byte{
		uv.KeyUp: 'A', uv.KeyDown: 'B', uv.KeyRight: 'C', uv.KeyLeft: 'D', uv.KeyEnd: 'F', uv.KeyHome: 'H',
		uv.KeyF1: 'P', uv.KeyF2: 'Q', uv.KeyF3: 'R', uv.KeyF4: 'S',
	}
	tildeKeys = map[rune]int{
		uv.KeyInsert: 2, uv.KeyDelete: 3, uv.KeyPgUp: 5, uv.KeyPgDown: 6,
		uv.KeyF5: 15, uv.KeyF6: 17, uv.KeyF7: 18, uv.KeyF8: 19, uv.KeyF9: 20, uv.KeyF10: 21, uv.KeyF11: 23, uv.KeyF12: 24,
	}
)

// Key returns what a key sends. It is a character in lower case, or one of ultraviolet's keys.
func (d *Display) Key(key rune, held Modifiers) string {
	if letter, ok := letterKeys[key]; ok {
		switch {
		case held != 0:
			return fmt.Sprintf("\x1b[1;%d%c", held+1, letter)
		case letter >= 'P' || d.hasMode(ansi.ModeCursorKeys):
			return "\x1bO" + string(letter)
		}
		return "\x1b[" + string(letter)
	}
	if number, ok := tildeKeys[key]; ok {
		if held != 0 {
			return fmt.Sprintf("\x1b[%d;%d~", number, held+1)
		}
		return fmt.Sprintf("\x1b[%d~", number)
	}
	// Every program understands the traditional bytes. A protocol is used only for a key that those cannot tell from another.
	traditional, exact := traditionalKey(key, held)
	kitty := len(d.setUp.kittyKeys) > 0 && d.setUp.kittyKeys[len(d.setUp.kittyKeys)-1] != 0
	switch {
	case kitty && key == uv.KeyEscape && held == 0: // or the program would wait for the rest of a sequence
		return "\x1b[27u"
	case exact:
	case kitty:
		return fmt.Sprintf("\x1b[%d;%du", key, held+1)
	case d.setUp.otherKeys > 0:
		return fmt.Sprintf("\x1b[27;%d;%d~", held+1, key)
	}
	return traditional
}

// traditionalKey returns a key's bytes with no protocol, and whether they say all that was held.
func traditionalKey(key rune, held Modifiers) (bytes string, exact bool) {
	var prefix string
	if held&Alt != 0 {
		prefix, held = "\x1b", held&^Alt
	}
	switch {
	case key == uv.KeyTab && held == Shift:
		return prefix + "\x1b[Z", true
	case key == uv.KeyBackspace && held == Ctrl:
		return prefix + "\b", false
	case held == Shift && unicode.IsLetter(key):
		return prefix + string(unicode.ToUpper(key)), true
	case held&Ctrl == 0:
		return prefix + string(key), held == 0
	case key == '/', key == '-':
		return prefix + "\x1f", true
	case key == ' ', key == '[', key == '\\', key == ']', 'a' <= key && key <= 'z':
		return prefix + string(key&0x1f), held == Ctrl
	}
	return prefix + string(key), false
}

// Paste returns what pasting sends. Control characters are left out, so that the text can neither end the paste nor press keys.
func (d *Display) Paste(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\r' && r != '\t' {
			return -1
		}
		return r
	}, strings.NewReplacer("\r\n", "\r", "\n", "\r").Replace(text))
	if d.TakesPastes() && text != "" {
		return ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd
	}
	return text
}

// Focus returns what tells the program that its terminal has got or lost the keyboard, if it wants to know.
func (d *Display) Focus(gained bool) string {
	switch {
	case !d.hasMode(ansi.ModeFocusEvent):
		return ""
	case gained:
		return ansi.Focus
	}
	return ansi.Blur
}

// MouseAction is what the mouse did.
type MouseAction int

// The actions. A turn of the wheel is a press.
const (
	Press MouseAction = iota
	Release
	Motion
)

// WantsMouse reports whether the program has asked for the mouse.
func (d *Display) WantsMouse() bool {
	return d.hasMode(ansi.ModeMouseX10, ansi.ModeMouseNormal, ansi.ModeMouseButtonEvent, ansi.ModeMouseAnyEvent)
}

// TakesPastes reports whether the program has asked for pasted text to be marked.
func (d *Display) TakesPastes() bool { return d.hasMode(ansi.ModeBracketedPaste) }

// FullScreen reports whether the program draws on the alternate screen.
func (d *Display) FullScreen() bool { return d.term.IsAltScreen() }

// Mouse returns what an action of the mouse sends, which is nothing unless the program has asked for that kind.
func (d *Display) Mouse(action MouseAction, button ansi.MouseButton, held Modifiers, x, y int) string {
	dragged := button != ansi.MouseNone && d.hasMode(ansi.ModeMouseButtonEvent)
	if !d.WantsMouse() || action == Motion && !dragged && !d.hasMode(ansi.ModeMouseAnyEvent) {
		return ""
	}
	withNumbers := d.hasMode(ansi.ModeMouseExtSgr)
	if action == Release && !withNumbers {
		button = ansi.MouseNone // the old form does not say which
	}
	code := ansi.EncodeMouseButton(button, action == Motion, held&Shift != 0, held&Alt != 0, held&Ctrl != 0)
	if withNumbers {
		return ansi.MouseSgr(code, x, y, action == Release)
	}
	const offset, farthest = 33, 222 // the old form has one byte for each number
	return "\x1b[M" + string([]byte{code + offset - 1, byte(min(x, farthest) + offset), byte(min(y, farthest) + offset)})
}
