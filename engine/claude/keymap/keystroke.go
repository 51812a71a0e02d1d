package keymap

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// modifiers have the values that terminals report them by.
type modifiers int

const (
	shift modifiers = 1 << iota
	alt
	ctrl
	super
)

var modifierNames = map[string]modifiers{
	"shift": shift, "ctrl": ctrl, "control": ctrl, "alt": alt, "opt": alt, "option": alt, "meta": alt,
	"cmd": super, "command": super, "super": super, "win": super,
}

var keyAliases = map[string]string{
	"esc": "escape", "return": "enter", "del": "delete", "↑": "up", "↓": "down", "←": "left", "→": "right",
}

// The three ways in which a terminal spells a key that has a name.
var (
	finalLetters = map[string]rune{"up": 'A', "down": 'B', "right": 'C', "left": 'D', "home": 'H', "end": 'F'}
	tildeNumbers = map[string]int{"delete": 3, "pageup": 5, "pagedown": 6}
	characters   = map[string]rune{"enter": '\r', "tab": '\t', "escape": 0x1b, "backspace": 0x7f, "space": ' '}
)

// Whatever is bound to them, with Ctrl these end or suspend Claude, or are other keys to it.
const (
	endingWithCtrl = "cdz"
	othersWithCtrl = "him["
)

type keystroke struct {
	held modifiers
	key  string
}

// chord is one keystroke, or several in a row.
type chord []keystroke

// parseChord reads a text such as "ctrl+x enter". It returns nil for one that Claude ignores.
func parseChord(text string) chord {
	if text == " " {
		text = "space"
	}
	var keys chord
	for word := range strings.FieldsSeq(text) {
		parts := strings.Split(strings.ToLower(word), "+")
		stroke := keystroke{key: parts[len(parts)-1]}
		if key, isAlias := keyAliases[stroke.key]; isAlias {
			stroke.key = key
		}
		for _, name := range parts[:len(parts)-1] {
			if modifierNames[name] == 0 {
				return nil
			}
			stroke.held |= modifierNames[name]
		}
		if len(word) == 1 && unicode.IsUpper(rune(word[0])) {
			stroke.held = shift
		}
		keys = append(keys, stroke)
	}
	return keys
}

func (c chord) begins(longer chord) bool {
	return len(c) < len(longer) && slices.Equal(c, longer[:len(c)])
}

// types reports whether the chord begins with a key that would put a character into a text field.
func (c chord) types() bool {
	return c[0].held&^shift == 0 && (c[0].key == "space" || utf8.RuneCountInString(c[0].key) == 1)
}

// bytes returns what a terminal sends for the chord, or nothing if it cannot be pressed.
func (c chord) bytes() string {
	var all string
	for _, stroke := range c {
		if stroke.bytes() == "" {
			return ""
		}
		all += stroke.bytes()
	}
	return all
}

func (k keystroke) bytes() string {
	held := ""
	if k.held != 0 {
		held = fmt.Sprintf(";%d", k.held+1)
	}
	if final, ok := finalLetters[k.key]; ok && held == "" {
		return fmt.Sprintf("\x1b[%c", final)
	} else if ok {
		return fmt.Sprintf("\x1b[1%s%c", held, final)
	}
	if number, ok := tildeNumbers[k.key]; ok {
		return fmt.Sprintf("\x1b[%d%s~", number, held)
	}
	character, named := characters[k.key]
	if !named {
		if utf8.RuneCountInString(k.key) != 1 {
			return ""
		}
		character, _ = utf8.DecodeRuneInString(k.key)
	}
	letter := character >= 'a' && character <= 'z'
	switch {
	case k.held&ctrl != 0 && strings.ContainsRune(endingWithCtrl, character),
		k.held == ctrl && strings.ContainsRune(othersWithCtrl, character):
		return ""
	case k.held == 0 && k.key != "escape": // which, as one byte, could run together with the next key
		return string(character)
	case k.held == shift && k.key == "tab":
		return "\x1b[Z"
	case k.held == shift && letter:
		return string(unicode.ToUpper(character))
	case k.held == alt && letter:
		return "\x1b" + string(character)
	case k.held == ctrl && (character == 'x' || character == 'j'):
		// The other control keys are spelled out, because Claude ignores 64 control bytes that it reads at once.
		return string(character & 0x1f)
	}
	return fmt.Sprintf("\x1b[%d%su", character, held)
}
