package prompt

import "strings"

// Keys as Claude reads them.
const (
	Up        = "\x1b[A"
	Down      = "\x1b[B"
	Right     = "\x1b[C"
	Left      = "\x1b[D"
	Home      = "\x1b[H"
	LineStart = "\x01" // Ctrl+A; unlike Home, it works in vim's NORMAL mode
	End       = "\x1b[F"
	Delete    = "\x1b[3~"
	Backspace = "\x7f"
	Enter     = "\r"
	// Escape is spelled out, so that it cannot run together with the next key.
	Escape = "\x1b[27u"

	// Submit is Ctrl+X Enter, which submits the box and, unlike Enter, confirms no dialog.
	Submit      = "\x18\r"
	NextMode    = "\x1b[Z"
	ModelPicker = "\x1bp"
	SessionOnly = "s"
	// KillBack (Ctrl+U) and KillForward (Ctrl+K) remove up to one row, or a line break.
	KillBack    = "\x15"
	KillForward = "\x0b"
)

// burstSize stays clear of 64 control keys in one read, which Claude ignores.
const burstSize = 30

// Bursts returns count presses of key, to be written one burst at a time.
func Bursts(key string, count int) [][]byte {
	var bursts [][]byte
	for ; count > 0; count -= burstSize {
		bursts = append(bursts, []byte(strings.Repeat(key, min(count, burstSize))))
	}
	return bursts
}
