// Package oldconpty redraws a program's output as the ConPTY of Windows 10 does, so that tests on any system can run behind it.
//
// That console draws what the program writes into a buffer of its own, and paints the buffer's changes on its own clock.
// The ConPTY of Windows 11 does the same up to version 1.21, but keeps dim text and passes on more modes.
//
// Input passes unchanged, as it does through the helper in package conpty.
// Not imitated: background colours, scrolling (the rows are painted again), and the console's
// habit of giving each code point of an emoji or accented letter a cell of its own.
package oldconpty

import (
	"bytes"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"kaiwu/hosts/grid"
)

// deviceAttributes is how the console itself answers a program that asks for the terminal's type.
const deviceAttributes = "\x1b[?1;0c"

// knownModes are the private modes that the console keeps to itself. Among them are the cursor, the mouse and the alternate screen.
// Bracketed paste, focus events and the marks around a frame are not.
var knownModes = []string{"1", "3", "6", "7", "12", "25", "1000", "1002", "1003", "1005", "1006", "1007", "1049"}

// Console is the buffer and its painter. It is not safe for concurrent use.
type Console struct {
	buffer *grid.Emulator
	// sequence is the one that is being read.
	sequence []byte
	hidden   bool
	// title is set until it has been painted.
	title   string
	painter painter
}

// New returns an empty console.
func New(cols, rows int) *Console { return &Console{buffer: grid.NewEmulator(cols, rows)} }

// Write takes the program's output. It returns the sequences that the console does not know,
// which go to the terminal at once and so overtake the text, and the console's own answers to the program.
func (c *Console) Write(output []byte) (passed, answers string) {
	var kept []byte
	for _, b := range output {
		if b == ansi.ESC && !c.inString() {
			c.sequence = c.sequence[:0]
		} else if len(c.sequence) == 0 {
			kept = append(kept, b)
			continue
		}
		if c.sequence = append(c.sequence, b); !c.complete() {
			continue
		}
		switch sequence := string(c.sequence); {
		case sequence == ansi.RequestPrimaryDeviceAttributes:
			answers += deviceAttributes
		case c.keeps(sequence):
			kept = append(kept, sequence...)
		default:
			passed += sequence
		}
		c.sequence = c.sequence[:0]
	}
	_, _ = c.buffer.Write(kept) // a fault empties the screen, which a test then sees
	return passed, answers
}

func (c *Console) inString() bool { return bytes.HasPrefix(c.sequence, []byte("\x1b]")) }

func (c *Console) complete() bool {
	last := c.sequence[len(c.sequence)-1]
	switch {
	case c.inString():
		return last == ansi.BEL || bytes.HasSuffix(c.sequence, []byte("\x1b\\"))
	case bytes.HasPrefix(c.sequence, []byte("\x1b[")):
		return len(c.sequence) > 2 && last >= '@'
	}
	return last >= '0'
}

// keeps reports whether the console knows a sequence, and notes what the buffer does not.
func (c *Console) keeps(sequence string) bool {
	if command, isString := strings.CutPrefix(sequence, "\x1b]"); isString {
		number, text, _ := strings.Cut(strings.TrimRight(command, "\a\x1b\\"), ";")
		isTitle := number == "0" || number == "2"
		if isTitle {
			c.title = text
		}
		return isTitle
	}
	if mode, private := strings.CutPrefix(sequence, "\x1b[?"); private {
		c.hidden = sequence == ansi.HideCursor || c.hidden && sequence != ansi.ShowCursor
		return slices.Contains(knownModes, strings.TrimRight(mode, "hl"))
	}
	return !strings.ContainsAny(sequence, "<=>")
}

// Resize changes the buffer's size. The next paint draws all of it.
func (c *Console) Resize(cols, rows int) {
	c.buffer.Resize(cols, rows)
	c.painter.shown = nil
}

// Paint returns what brings the terminal up to date with the buffer.
func (c *Console) Paint() string {
	paint := c.painter.paint(c.buffer.Snapshot(), c.hidden)
	if c.title != "" {
		paint, c.title = paint+ansi.SetIconNameWindowTitle(c.title), ""
	}
	return paint
}
