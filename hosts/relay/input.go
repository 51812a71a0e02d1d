package relay

import (
	"bytes"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// How long the rest of something unfinished may take.
const (
	escapeWait   = 10 * time.Millisecond
	sequenceWait = 500 * time.Millisecond
	pasteWait    = 5 * time.Second
)

// chunk is input from the terminal that arrived together.
type chunk struct {
	data []byte
	keys uint64
	// pasting is set if it ends inside a bracketed paste.
	pasting bool
	// dangling is set if it ends in the start of a sequence, such as the Esc key, which input right behind would complete.
	dangling bool
	// reserved is the first reserved key that was taken out, or 0, and reservedAt is where in data it was.
	reserved   byte
	reservedAt int
}

// inputFilter cuts the terminal's input at the ends of sequences and characters, and counts the human's keys.
type inputFilter struct {
	// reserved are the keys that are taken out when pressed with Ctrl, in upper case.
	reserved string
	pending  []byte
	pasting  bool
}

// ReadKeys hands on a terminal's input in whole sequences, until the terminal closes. Ctrl with one of the
// reserved keys, such as "Z", is reported instead, and what arrived together with it and after it is dropped.
func ReadKeys(terminal io.Reader, reserved string, accept func(keys []byte, reserved byte)) {
	(&inputFilter{reserved: reserved}).follow(terminal, func(input chunk) {
		if input.reserved != 0 {
			input.data = input.data[:input.reservedAt]
		}
		accept(input.data, input.reserved)
	})
}

func (f *inputFilter) follow(terminal io.Reader, accept func(chunk)) {
	reads := make(chan []byte)
	go readChunks(terminal, reads)
	for {
		var overdue <-chan time.Time
		if patience := f.patience(); patience > 0 {
			overdue = time.After(patience)
		}
		select {
		case input, open := <-reads:
			if !open {
				return
			}
			if whole := f.pass(input); len(whole.data) > 0 || whole.reserved != 0 {
				accept(whole)
			}
		case <-overdue:
			accept(f.flush())
		}
	}
}

// pass returns the input that is complete, and keeps the rest for the next call or for flush.
func (f *inputFilter) pass(input []byte) chunk {
	var out chunk
	f.pending = append(f.pending, input...)
	for len(f.pending) > 0 {
		length := f.nextLength()
		if length == 0 {
			break
		}
		token := f.pending[:length]
		f.pending = f.pending[length:]
		switch key := withCtrl(token); {
		case f.pasting:
			f.pasting = string(token) != ansi.BracketedPasteEnd
		case strings.IndexByte(f.reserved, key) >= 0:
			if out.reserved == 0 {
				out.reserved, out.reservedAt = key, len(out.data)
			}
			continue
		case isKey(token):
			f.pasting = string(token) == ansi.BracketedPasteStart
			out.keys++
		}
		out.data = append(out.data, token...)
	}
	out.pasting = f.pasting
	return out
}

// patience is how long to wait for more input before flush, or 0 if nothing is unfinished.
func (f *inputFilter) patience() time.Duration {
	switch {
	case f.pasting:
		return pasteWait
	case len(f.pending) == 0:
		return 0
	case f.pending[len(f.pending)-1] == ansi.ESC && len(f.pending) <= 2:
		return escapeWait
	}
	return sequenceWait
}

// flush gives up on the rest. What has come was a key of its own, such as Esc or Alt+[.
func (f *inputFilter) flush() chunk {
	out := chunk{data: f.pending, dangling: len(f.pending) > 0}
	if out.dangling {
		out.keys = 1
	}
	f.pending, f.pasting = nil, false
	return out
}

// nextLength returns the length of the first pending token, or 0 if it is unfinished.
func (f *inputFilter) nextLength() int {
	input := f.pending
	if !f.pasting {
		return tokenLength(input)
	}
	end := []byte(ansi.BracketedPasteEnd)
	switch {
	case bytes.HasPrefix(input, end):
		return len(end)
	case bytes.HasPrefix(end, input):
		return 0
	}
	if i := bytes.IndexByte(input[1:], ansi.ESC); i >= 0 {
		return i + 1
	}
	return len(input)
}

func tokenLength(input []byte) int {
	if input[0] != ansi.ESC {
		return runeLength(input)
	}
	if len(input) == 1 {
		return 0
	}
	switch input[1] {
	case ansi.ESC:
		return 1
	case '[', 'O':
		return sequenceLength(input)
	case ']', 'P', '_':
		return stringLength(input)
	}
	if length := runeLength(input[1:]); length > 0 {
		return 1 + length // Alt and a key
	}
	return 0
}

func runeLength(input []byte) int {
	if !utf8.FullRune(input) {
		return 0
	}
	_, length := utf8.DecodeRune(input)
	return length
}

// oldMouse starts a mouse report of three raw bytes.
const oldMouse = "\x1b[M"

func sequenceLength(input []byte) int {
	if bytes.HasPrefix(input, []byte(oldMouse)) {
		if len(input) < len(oldMouse)+3 {
			return 0
		}
		return len(oldMouse) + 3
	}
	for i := 2; i < len(input); i++ {
		switch b := input[i]; {
		case b < ' ' || b > '~':
			return i
		case b >= '@':
			return i + 1
		}
	}
	return 0
}

// stringLength measures a terminal's answer (OSC, DCS, APC). Alt+], Alt+P and Alt+_ begin the same way.
func stringLength(input []byte) int {
	if len(input) > 2 && !strings.ContainsRune("0123456789>!G", rune(input[2])) {
		return 2
	}
	for i := 2; i < len(input); i++ {
		switch b := input[i]; {
		case b == ansi.BEL:
			return i + 1
		case b == ansi.ESC && i+1 == len(input):
			return 0
		case b == ansi.ESC && input[i+1] == '\\':
			return i + 2
		case b < ' ':
			return 2
		}
	}
	return 0
}

// isKey tells what the human did from what the terminal says by itself. In doubt it is a key.
func isKey(token []byte) bool {
	if len(token) < 3 || token[0] != ansi.ESC {
		return true
	}
	if token[1] != '[' {
		return token[1] != ']' && token[1] != 'P' && token[1] != '_'
	}
	if bytes.HasPrefix(token, []byte(oldMouse)) {
		button := int(token[len(oldMouse)]) - ' '
		return isPress(button)
	}
	params, final := string(token[2:len(token)-1]), token[len(token)-1]
	switch {
	case strings.HasPrefix(params, "<"):
		return final == 'M' && isPress(number(params[1:], 0, 0))
	case strings.HasPrefix(params, "?"), strings.HasPrefix(params, ">"):
		return false
	case final == 'I' || final == 'O':
		return params != "" // focus
	case final == 'R':
		return number(params, 0, 0) == 1 && number(params, 1, 0) > 1 // F3 with a modifier, else the cursor's position
	}
	return final != 'n' && final != 't' && final != 'y'
}

func isPress(button int) bool {
	const released, motion, wheel = 3, 32, 64
	return button&released != released && button&(motion|wheel) == 0
}

// withCtrl returns the key that was pressed with Ctrl, in upper case, or 0. It reads a control byte,
// kitty's protocol and xterm's modifyOtherKeys.
func withCtrl(token []byte) byte {
	if last := token[len(token)-1]; last < ' ' && (len(token) == 1 || len(token) == 2 && token[0] == ansi.ESC) {
		return last + '@'
	}
	if len(token) < 4 || token[0] != ansi.ESC || token[1] != '[' {
		return 0
	}
	params, final := string(token[2:len(token)-1]), token[len(token)-1]
	var code int
	switch {
	case final == 'u':
		if code = number(params, 0, 0); code >= utf8.RuneSelf {
			code = number(params, 0, 2) // the key's place on a Latin keyboard
		}
	case final == '~' && number(params, 0, 0) == 27:
		code = number(params, 2, 0)
	}
	const ctrl = 4
	modifiers := max(number(params, 1, 0)-1, 0)
	switch {
	case code <= 0 || code >= utf8.RuneSelf:
		return 0
	case code < ' ':
		return byte(code) + '@'
	case modifiers&ctrl != 0:
		return byte(unicode.ToUpper(rune(code)))
	}
	return 0
}

// number returns a part of parameters such as "122:90;5", or 0.
func number(params string, field, part int) int {
	fields := strings.Split(params, ";")
	if field >= len(fields) {
		return 0
	}
	parts := strings.Split(fields[field], ":")
	if part >= len(parts) {
		return 0
	}
	value, _ := strconv.Atoi(parts[part])
	return value
}
