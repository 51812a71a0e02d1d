package grid

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// inputModes make a terminal send more, or other bytes: cursor keys, keypad, mouse, focus, paste and colour scheme.
var inputModes = []ansi.DECMode{1, 66, 9, 1000, 1002, 1003, 1004, 1005, 1006, 1015, 1016, 2004, 2031}

// setUp is what a program has asked of its terminal, besides what is on the screen.
type setUp struct {
	modes      []ansi.DECMode // in the order in which they were set: the last mouse mode wins
	kittyKeys  []int          // the stack of kitty's keyboard protocol
	otherKeys  int            // xterm's modifyOtherKeys
	margins    string
	kittyAsked bool
	typeAsked  bool
}

func (s *setUp) setMode(mode ansi.Mode, on bool) {
	if private, ok := mode.(ansi.DECMode); ok && slices.Contains(inputModes, private) {
		if s.modes = slices.DeleteFunc(s.modes, func(set ansi.DECMode) bool { return set == private }); on {
			s.modes = append(s.modes, private)
		}
	}
}

func (e *Emulator) followSetUp() {
	s := &e.setUp
	on := func(prefix, final byte, note func(first, second int)) {
		e.term.RegisterCsiHandler(ansi.Command(prefix, 0, final), func(params ansi.Params) bool {
			first, _, _ := params.Param(0, 0)
			second, _, _ := params.Param(1, 0)
			note(first, second)
			return false // x/vt's own handler runs too
		})
	}
	const deepestStack = 8
	on('>', 'u', func(flags, _ int) { s.kittyKeys = append(s.kittyKeys[max(len(s.kittyKeys)-deepestStack, 0):], flags) })
	on('<', 'u', func(count, _ int) { s.kittyKeys = s.kittyKeys[:max(len(s.kittyKeys)-max(count, 1), 0)] })
	on('>', 'm', func(resource, level int) {
		if resource == 4 {
			s.otherKeys = level
		}
	})
	on(0, 'r', func(top, bottom int) { s.margins = ansi.SetTopBottomMargins(top, bottom) })
	on('?', 'u', func(int, int) { s.kittyAsked = true })
	on(0, 'c', func(int, int) { s.typeAsked = true })
}

// Asked reports which queries came since the last call: for kitty's keyboard protocol, and for the terminal's type (DA1).
func (e *Emulator) Asked() (kittyKeys, terminalType bool) {
	kittyKeys, terminalType = e.setUp.kittyAsked, e.setUp.typeAsked
	e.setUp.kittyAsked, e.setUp.typeAsked = false, false
	return kittyKeys, terminalType
}

// Reset returns what undoes any program's modes on a terminal, and leaves its main screen and cursor as they are.
func Reset() string {
	var out strings.Builder
	for _, mode := range inputModes {
		out.WriteString(ansi.ResetMode(mode))
	}
	// Each screen has a keyboard stack of its own. Leaving the alternate one restores the cursor, even from the main one.
	const popKeys = "\x1b[<99u"
	return "\x1b[?2026l\x1b]8;;\x1b\\" + out.String() + "\x1b[>4m" + popKeys + "\x1b7\x1b[?1049l" + popKeys +
		"\x1b7\x1b[r\x1b8\x1b[m\x1b[?7h\x1b[?25h"
}

// Modes returns what brings a terminal from Reset to the program's modes. The main screen's text is scrolled away, not erased.
func (e *Emulator) Modes(terminalRows int) string {
	var out strings.Builder
	if e.term.IsAltScreen() {
		out.WriteString(ansi.SetModeAltScreenSaveCursor)
	} else {
		out.WriteString(strings.Repeat("\n", terminalRows))
	}
	for _, mode := range e.setUp.modes {
		out.WriteString(ansi.SetMode(mode))
	}
	for _, flags := range e.setUp.kittyKeys {
		fmt.Fprintf(&out, "\x1b[>%du", flags)
	}
	if e.setUp.otherKeys > 0 {
		fmt.Fprintf(&out, "\x1b[>4;%dm", e.setUp.otherKeys)
	}
	return out.String()
}

// Repaint returns what draws the screen, in all its colours, on a terminal that is at least as large.
func (e *Emulator) Repaint() string {
	var out strings.Builder
	out.WriteString("\x1b[m\x1b[H\x1b[J")
	for y, row := range strings.Split(e.term.Render(), "\n") {
		out.WriteString(ansi.CursorPosition(1, y+1) + row)
	}
	cursor := e.term.CursorPosition()
	out.WriteString(e.setUp.margins + ansi.CursorPosition(cursor.X+1, cursor.Y+1))
	if e.term.CursorHidden() {
		out.WriteString(ansi.HideCursor)
	}
	return out.String()
}
