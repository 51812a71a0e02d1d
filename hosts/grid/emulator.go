package grid

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// Emulator turns a program's output into Grids. It answers no query, and is not safe for concurrent use.
type Emulator struct {
	term     *vt.Emulator
	filter   filter
	updating bool
	noWrap   bool
	setUp    setUp
	// last is the character that ended the previous write, which the next write may add to.
	last       []byte
	lastColumn int
}

// NewEmulator returns an empty screen.
func NewEmulator(cols, rows int) *Emulator {
	e := new(Emulator)
	e.reset(cols, rows)
	return e
}

func (e *Emulator) reset(cols, rows int) {
	*e = Emulator{term: vt.NewEmulator(max(cols, 1), max(rows, 1))}
	// x/vt 0.1.1 keeps 10,000 lines otherwise, and takes 0 to mean that.
	e.term.SetScrollbackSize(1)
	// Its Write blocks until replies to queries are read. A closed pipe drops them.
	if replies, ok := e.term.InputPipe().(io.Closer); ok {
		_ = replies.Close()
	}
	follow := func(on bool) func(ansi.Mode) {
		return func(mode ansi.Mode) {
			e.setUp.setMode(mode, on)
			if mode == ansi.ModeSynchronizedOutput {
				e.updating = on
			}
			if mode == ansi.ModeAutoWrap {
				e.noWrap = !on
			}
		}
	}
	e.term.SetCallbacks(vt.Callbacks{EnableMode: follow(true), DisableMode: follow(false)})
	e.followSetUp()
}

// Write takes output, cut anywhere. After an error the screen is empty and works again.
func (e *Emulator) Write(output []byte) (n int, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			e.reset(e.term.Width(), e.term.Height())
			n, err = len(output), fmt.Errorf("the terminal emulator failed: %v", fault)
		}
	}()
	if clean, textFrom := e.filter.pass(output); len(clean) > 0 {
		e.draw(clean, textFrom)
	}
	return len(output), nil
}

// draw writes output that ends in the plain text output[textFrom:].
// x/vt 0.1.1 loses the marks and joiners of a character that is split across writes, so that one is drawn again whole.
func (e *Emulator) draw(output []byte, textFrom int) {
	if len(e.last) > 0 && output[0] >= 0x80 {
		joined := append(e.last[:len(e.last):len(e.last)], output...)
		if first, _ := ansi.FirstGraphemeCluster(joined, ansi.GraphemeWidth); len(first) > len(e.last) {
			_, _ = e.term.WriteString(ansi.CursorHorizontalAbsolute(e.lastColumn + 1))
			if textFrom > 0 {
				textFrom += len(e.last)
			}
			output = joined
		}
	}
	var last []byte
	for text := output[textFrom:]; len(text) > 0; text = text[len(last):] {
		last, _ = ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
	}
	e.print(output[:len(output)-len(last)])
	e.lastColumn = e.term.CursorPosition().X
	e.print(last)
	if e.term.CursorPosition().X < e.lastColumn {
		e.lastColumn = 0 // it wrapped
	}
	if e.last = e.last[:0]; len(last) <= longestSequence { // marks can be piled on a letter without end
		e.last = append(e.last, last...)
	}
}

// print writes whole characters and sequences. Wide characters go one by one, to see where each lands.
func (e *Emulator) print(output []byte) {
	from := 0
	for i := 0; i+1 < len(output); {
		if output[i]|output[i+1] < utf8.RuneSelf {
			i++
			continue
		}
		character, width := ansi.FirstGraphemeCluster(output[i:], ansi.GraphemeWidth)
		if width == 2 && output[i] >= utf8.RuneSelf {
			_, _ = e.term.Write(output[from:i])
			e.printWide(character)
			from = i + len(character)
		}
		i += len(character)
	}
	_, _ = e.term.Write(output[from:])
}

// printWide works around x/vt 0.1.1, which loses wide characters at the right edge instead of wrapping.
func (e *Emulator) printWide(character []byte) {
	at, cols := e.term.CursorPosition(), e.term.Width()
	switch {
	case at.X < cols-2 || e.noWrap:
		_, _ = e.term.Write(character)
	case at.X == cols-2:
		// Two narrow cells leave the cursor about to wrap, and have the right style.
		_, _ = e.term.WriteString("  ")
		cell := *e.term.CellAt(at.X, at.Y)
		cell.Content, cell.Width = string(character), 2
		e.term.SetCell(at.X, at.Y, &cell)
	default:
		_, _ = e.term.WriteString("\r\n" + string(character))
	}
}

// Updating reports whether the program is in the middle of a synchronized update (mode 2026).
func (e *Emulator) Updating() bool { return e.updating }

// CursorHidden reports whether the cursor is hidden.
func (e *Emulator) CursorHidden() bool { return e.term.CursorHidden() }

// Resize changes the screen's size without reflowing it.
func (e *Emulator) Resize(cols, rows int) {
	defer func() {
		if recover() != nil {
			e.reset(cols, rows)
		}
	}()
	e.last, e.setUp.margins = nil, ""
	e.term.Resize(max(cols, 1), max(rows, 1))
}

// Close releases the emulator.
func (e *Emulator) Close() { _ = e.term.Close() }

// Snapshot returns the screen as it is now.
func (e *Emulator) Snapshot() Grid {
	cursor := e.term.CursorPosition()
	screen := Grid{Cols: e.term.Width(), Lines: make([]Line, e.term.Height()), CursorX: cursor.X, CursorY: cursor.Y}
	for y := range screen.Lines {
		screen.Lines[y] = e.line(y)
	}
	return screen
}

func (e *Emulator) line(y int) Line {
	end := e.term.Width()
	for end > 0 && unstyledBlank(e.term.CellAt(end-1, y)) {
		end--
	}
	var line Line
	var text strings.Builder
	var style Span
	for x := 0; x < end; {
		cell := e.term.CellAt(x, y)
		if next := styleOf(cell); x == 0 || next != style {
			style = next
			line = append(line, style)
			text.Reset()
		}
		if cell == nil || cell.Width < 1 || cell.Content == "" {
			cell = &uv.EmptyCell
		}
		text.WriteString(cell.Content)
		span := &line[len(line)-1]
		span.Text = text.String()
		span.Width += cell.Width
		x += cell.Width
	}
	return line
}

func unstyledBlank(cell *uv.Cell) bool {
	return cell == nil || (cell.Content == " " || cell.Width < 1) && styleOf(cell) == Span{}
}

func styleOf(cell *uv.Cell) Span {
	if cell == nil {
		return Span{}
	}
	attrs := cell.Style.Attrs
	style := Span{Dim: attrs&uv.AttrFaint != 0, Bold: attrs&uv.AttrBold != 0, Inverse: attrs&uv.AttrReverse != 0}
	if cell.Style.Fg != nil {
		r, g, b, _ := cell.Style.Fg.RGBA()
		style.Color = HasColor | r>>8<<16 | g>>8<<8 | b>>8
	}
	return style
}
