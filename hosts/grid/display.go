package grid

import (
	"encoding/base64"
	"fmt"
	"image/color"
	"slices"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// HistoryLines is how many lines a Display keeps of what has scrolled away. Each takes up to some 10 kB.
const HistoryLines = 2000

// Display is an Emulator that somebody looks at. It keeps every style, links and history,
// answers the program's questions, and puts input into the form that the program has asked for.
type Display struct {
	*Emulator
	// Ink and Paper are the default colours, which a program may ask for.
	Ink, Paper color.Color

	answers strings.Builder
	copied  string
	// placed and styled say that the program has moved the cursor, and that it has shown or hidden it.
	placed, styled bool
}

// NewDisplay returns an empty screen.
func NewDisplay(cols, rows int) *Display {
	d := &Display{Emulator: NewEmulator(cols, rows), Ink: color.White, Paper: color.Black}
	d.equip()
	return d
}

// equip adds to the emulator, which starts anew after a fault.
func (d *Display) equip() {
	d.term.SetScrollbackSize(HistoryLines)
	d.filter.command = d.command
	// x/vt 0.1.1 erases in the present background colour only when it erases a part of the screen.
	d.filter.completions = map[string]string{ansi.EraseEntireScreen: ansi.EraseScreenBelow + ansi.EraseScreenAbove}
	on := func(prefix, final byte, act func(parameter int)) {
		d.term.RegisterCsiHandler(ansi.Command(prefix, 0, final), func(params ansi.Params) bool {
			first, _, _ := params.Param(0, 0)
			act(first)
			return false // x/vt's own handler runs too, and its answers are dropped
		})
	}
	on(0, 'H', func(int) { d.placed = true })
	for _, final := range []byte{'h', 'l'} {
		on('?', final, func(mode int) { d.styled = d.styled || ansi.DECMode(mode) == ansi.ModeTextCursorEnable })
	}
	on(0, 'c', func(int) { d.answers.WriteString("\x1b[?62;22c") })
	on('>', 'c', func(int) { d.answers.WriteString("\x1b[>1;10;0c") })
	on(0, 'n', func(question int) {
		const status, position = 5, 6
		if at := d.term.CursorPosition(); question == position {
			d.answers.WriteString(ansi.CursorPositionReport(at.Y+1, at.X+1))
		} else if question == status {
			d.answers.WriteString("\x1b[0n")
		}
	})
}

// command takes the text of an operating system command (OSC), and returns what the emulator is to see of it.
func (d *Display) command(text string) string {
	switch number, argument, _ := strings.Cut(text, ";"); {
	case number == "8":
		_, address, _ := strings.Cut(argument, ";")
		return ansi.SetHyperlink(escaped(address))
	case number == "10" && argument == "?":
		d.answers.WriteString(ansi.SetForegroundColor(ansi.XRGBColor{Color: d.Ink}.String()))
	case number == "11" && argument == "?":
		d.answers.WriteString(ansi.SetBackgroundColor(ansi.XRGBColor{Color: d.Paper}.String()))
	case number == "52":
		// A request to read the clipboard has "?" here, which is no base64. It is never answered.
		_, encoded, _ := strings.Cut(argument, ";")
		if text, err := base64.StdEncoding.DecodeString(encoded); err == nil {
			d.copied = string(text)
		}
	}
	return ""
}

// escaped returns an address in ASCII with no semicolon. x/vt 0.1.1 would end it at one, and the command inside some UTF-8.
func escaped(address string) string {
	var out strings.Builder
	for _, b := range []byte(address) {
		if b <= ' ' || b >= ansi.DEL || b == ';' {
			fmt.Fprintf(&out, "%%%02X", b)
		} else {
			out.WriteByte(b)
		}
	}
	return out.String()
}

// KeepMore lets the history grow past its usual length, so that rows which somebody is reading keep their place in it.
func (d *Display) KeepMore(more bool) {
	lines := HistoryLines
	if more {
		lines *= 5
	}
	if d.term.Scrollback().MaxLines() != lines {
		d.term.SetScrollbackSize(lines)
	}
}

// Write takes output, cut anywhere. After an error the screen is empty and works again.
func (d *Display) Write(output []byte) (int, error) {
	defer d.keepEquipped(d.term)
	return d.Emulator.Write(output)
}

func (d *Display) keepEquipped(before *vt.Emulator) {
	if d.term != before {
		d.equip()
	}
}

// Resize keeps the cursor's row in view, by moving the rows above it into the history.
func (d *Display) Resize(cols, rows int) {
	defer d.keepEquipped(d.term)
	if at := d.term.CursorPosition(); at.Y >= rows && !d.term.IsAltScreen() {
		_, _ = d.term.WriteString("\x1b[r" + ansi.ScrollUp(at.Y+1-rows) + ansi.CursorPosition(at.X+1, rows))
	}
	d.Emulator.Resize(cols, rows)
}

// TakeAnswers returns what the program is to be told, in answer to its output since the last call.
func (d *Display) TakeAnswers() string {
	defer d.answers.Reset()
	return d.answers.String()
}

// TakeCopied returns the last text that the program asked to put on the clipboard since the last call, or "".
func (d *Display) TakeCopied() (text string) {
	text, d.copied = d.copied, ""
	return text
}

// Begun reports whether the program has drawn a frame, and so has set its terminal up and takes keys. Placing the cursor
// alone does not show that: zellij does so for a notice, and then throws its input away for half a second.
func (d *Display) Begun() bool { return d.placed && d.styled }

// Size returns the screen's.
func (d *Display) Size() (cols, rows int) { return d.term.Width(), d.term.Height() }

// History returns the number of rows above the screen. A full-screen program has none.
func (d *Display) History() int {
	if d.term.IsAltScreen() {
		return 0
	}
	return d.term.ScrollbackLen()
}

// Row appends the cells of a row to cells, up to the last that is not blank. Row -1 is the newest of the history.
// A wide character is followed by a cell of width 0.
func (d *Display) Row(cells []uv.Cell, y int) []uv.Cell {
	if y < 0 {
		line := d.term.Scrollback().Line(d.term.ScrollbackLen() + y)
		return append(cells, line[:min(len(line), d.term.Width())]...)
	}
	end := d.term.Width()
	for ; end > 0; end-- {
		if cell := d.term.CellAt(end-1, y); cell != nil && *cell != uv.EmptyCell {
			break
		}
	}
	for x := range end {
		cells = append(cells, *d.term.CellAt(x, y))
	}
	return cells
}

// Cursor is where text goes next.
type Cursor struct {
	X, Y   int
	Hidden bool
	Shape  vt.CursorStyle
}

// Cursor returns the cursor.
func (d *Display) Cursor() Cursor {
	at := d.term.CursorPosition()
	shape, _ := d.term.CursorStyle()
	return Cursor{X: at.X, Y: at.Y, Hidden: d.term.CursorHidden(), Shape: shape}
}

// Retell returns what writes the history on another terminal.
func (d *Display) Retell() string {
	var out strings.Builder
	for _, line := range d.term.Scrollback().Lines() {
		fmt.Fprint(&out, line.Render(), "\x1b[m\r\n")
	}
	return out.String()
}

func (d *Display) hasMode(modes ...ansi.DECMode) bool {
	return slices.ContainsFunc(modes, func(mode ansi.DECMode) bool { return slices.Contains(d.setUp.modes, mode) })
}
