package terminal

import (
	"slices"
	"strings"

	"kaiwu/engine/claude/keymap"
	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/claude/screen"
	"kaiwu/engine/driver"
)

// One frame does not tell a wrap from a line break, and shows neither the spaces at the end of a row nor the rows that
// are scrolled away. The row before the caret it does show exactly. So a draft is read while it is removed, from its end.

// rowProbe tells why the caret is on an empty row: Claude shows its space after a line break, and hides it after a wrap.
const rowProbe = " " + probe

// linesPerMove is how far the caret is sent down in one step.
const linesPerMove = 30

// unwinding is a draft that is being removed.
type unwinding struct {
	*hand
	// row is what is left of the last row, and taken is all that stood behind it.
	row   screen.CaretRow
	taken string
}

// takeDraft empties the box and returns what it held. Where the screen is too low to show the caret, that is only shown.
func (h *hand) takeDraft(shown string) (string, error) {
	box := h.view().Box
	if box == nil {
		return "", driver.ErrNotNow
	}
	if box.Clipped && !look(h.c, func() bool { _, visible := screen.ReadCaretRow(h.c.frame.Grid); return visible }) {
		return shown, h.clear()
	}
	u := &unwinding{hand: h}
	err := u.moveToEnd()
	for err == nil && u.row != (screen.CaretRow{Last: true}) {
		err = u.takeSome()
	}
	if err != nil || !box.Shell {
		return u.taken, err
	}
	return "!" + u.taken, h.clear()
}

// moveToEnd uses a probe, because keys that find the caret at the end already change nothing that could be waited for.
func (u *unwinding) moveToEnd() error {
	down := u.keymap[keymap.End] + strings.Repeat(u.keymap.Press(keymap.LineEnd, keymap.Forward), linesPerMove)
	remove := u.keymap.Press(removeBeforeCaret...)
	for atEnd := false; !atEnd; {
		u.row = look(u.c, func() screen.CaretRow { row, _ := screen.ReadCaretRow(u.c.frame.Grid); return row })
		probed := func(row screen.CaretRow) bool { return strings.HasSuffix(row.Text, probe) }
		if err := u.step(down+u.keymap[keymap.LineEnd]+prompt.Paste(probe), remove, probed); err != nil {
			return err
		}
		atEnd = u.row.Last
		if err := u.step(remove+u.keymap[keymap.LineEnd], "", nil); err != nil {
			return err
		}
	}
	return nil
}

// takeSome removes the last row, or if that is empty, the one character that began it.
func (u *unwinding) takeSome() error {
	kill := u.keymap[keymap.KillBack]
	if u.row.Text != "" {
		u.taken = u.row.Text + u.taken
		return u.step(kill, "", nil)
	}
	remove := func(count int) string {
		return strings.Repeat(u.keymap[keymap.Left], count) + strings.Repeat(u.keymap[keymap.Delete], count) + u.keymap[keymap.LineEnd]
	}
	const probeLength = 2
	if err := u.step(prompt.Paste(rowProbe), remove(probeLength), nil); err != nil {
		return err
	}
	if u.row.Text == rowProbe {
		u.taken = "\n" + u.taken
		return u.step(kill+kill, "", nil)
	}
	u.taken = " " + u.taken
	return u.step(remove(probeLength+1), "", nil)
}

// step presses keys and waits for the caret's row to change, and to be as wanted if that is given.
// If the work stops here, unprobe is pressed and all that was taken goes back.
func (u *unwinding) step(keys, unprobe string, wanted func(screen.CaretRow) bool) error {
	undo := [][]byte{[]byte(unprobe), []byte(u.layout().Pastes(u.taken))}
	if err := u.press(keys, slices.DeleteFunc(undo, func(burst []byte) bool { return len(burst) == 0 })...); err != nil {
		return err
	}
	before := u.row
	return u.await(func() bool {
		row, visible := screen.ReadCaretRow(u.c.frame.Grid)
		u.row = row
		return visible && row != before && (wanted == nil || wanted(row))
	})
}
