package claudetest

// Key is what a terminal sends for one key.
type Key string

// Keys with a name.
const (
	Enter      Key = "\r"
	ShiftEnter Key = "\x1b[13;2u"
	ShiftTab   Key = "\x1b[Z"
	Esc        Key = "\x1b"
	Backspace  Key = "\x7f"
	Up         Key = "\x1b[A"
	Down       Key = "\x1b[B"
	Right      Key = "\x1b[C"
	Left       Key = "\x1b[D"
)

// Ctrl returns the key with Ctrl held.
func Ctrl(key byte) Key { return Key(rune(key & 0x1f)) }
