package grid

import (
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// mostDigits bounds a parameter, since x/vt 0.1.1 loops as often as some of them say.
const mostDigits = 4

// filter passes on whole characters and whole control sequences, and drops control strings (OSC, DCS and the like):
// x/vt 0.1.1 ends those at byte 0x9C even inside UTF-8, which spills titles onto the screen.
type filter struct {
	state   filterState
	pending []byte // an unfinished character or sequence
	digits  int
	out     []byte
	// command, if set, is given the text of each OSC, and returns what the emulator sees in its place.
	command func(text string) string
	// completions has, for a sequence that x/vt carries out only in part, what does the rest.
	completions map[string]string
	marks       marks
}

type filterState int

const (
	inText filterState = iota
	inEscape
	inSequence
	inString
	inCommand
)

// longestSequence is far above any real sequence.
const longestSequence = 256

// longestCommand leaves room for a large selection on its way to the clipboard.
const longestCommand = 1 << 20

// pass returns what the emulator may see, valid until the next call. From textFrom on it is plain text.
func (f *filter) pass(output []byte) (clean []byte, textFrom int) {
	f.out = f.out[:0]
	for _, b := range output {
		if f.state == inCommand && (b == ansi.ESC || b == ansi.BEL) {
			f.out = append(f.out, f.command(string(f.pending))...)
			f.state, f.pending, textFrom = inString, f.pending[:0], len(f.out)
		}
		switch {
		case b == ansi.ESC:
			f.state, f.pending = inEscape, append(f.pending[:0], b)
		case b == ansi.CAN || b == ansi.SUB:
			f.state, f.pending = inText, f.pending[:0]
		case f.state == inString:
			if b == ansi.BEL {
				f.state = inText
			}
		case f.state == inCommand:
			if f.pending = append(f.pending, b); len(f.pending) > longestCommand {
				f.state, f.pending = inString, nil
			}
		case b < ' ' || b == ansi.DEL:
			f.out = append(f.out, b)
			textFrom = len(f.out)
		case f.state == inText:
			f.text(b)
		case f.control(b):
			textFrom = len(f.out)
		}
	}
	return f.out, textFrom
}

func (f *filter) text(b byte) {
	if utf8.RuneStart(b) {
		f.pending = f.pending[:0]
	}
	f.pending = append(f.pending, b)
	if !utf8.FullRune(f.pending) {
		return
	}
	r, _ := utf8.DecodeRune(f.pending)
	f.out, f.pending = utf8.AppendRune(f.out, r), f.pending[:0]
	f.marks.drawn()
}

// control takes a byte of an escape sequence, and reports whether it passed the sequence on.
func (f *filter) control(b byte) bool {
	if '0' <= b && b <= '9' && f.state == inSequence {
		if f.digits++; f.digits > mostDigits {
			return false
		}
	} else {
		f.digits = 0
	}
	first := f.state == inEscape && len(f.pending) == 1
	f.pending = append(f.pending, b)
	switch {
	case b >= utf8.RuneSelf || len(f.pending) > longestSequence:
		f.state, f.pending = inText, f.pending[:0]
	case first && b == '[':
		f.state = inSequence
	case first && b == '\\': // the end of a string
		f.state, f.pending = inText, f.pending[:0]
	case first && b == ']' && f.command != nil:
		f.state, f.pending = inCommand, f.pending[:0]
	case first && (b == ']' || b == 'P' || b == 'X' || b == '^' || b == '_'):
		f.state, f.pending = inString, f.pending[:0]
	case b >= '@' || f.state == inEscape && b >= '0':
		f.out = append(append(f.out, f.pending...), f.completions[string(f.pending)]...)
		f.marks.follow(f.pending)
		f.state, f.pending = inText, f.pending[:0]
		return true
	}
	return false
}
