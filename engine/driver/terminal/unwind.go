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
	editor
	// row is what is left of the last row, and taken is all that stood behind it.
	row   screen.CaretRow
	taken string
}

// takeDraft empties the box and returns what it held. Where the screen cuts the box off, that is only what was shown.
func (e editor) takeDraft(shown string) (string, error) {
	box := e.view().Box
	if box == nil {
		return "", driver.ErrNotNow
	}
	u := &unwinding{editor: e}
	if !look(e.guard, u.readRow) {
		return shown, e.clear()
	}
	err := u.takeEnd()
	for err == nil && u.row != (screen.CaretRow{Last: true}) {
		err = u.takeSome()
	}
	if err != nil || !box.Shell {
		return u.taken, err
	}
	return prompt.AsShellCommand(u.taken), e.clear()
}

func (u *unwinding) readRow() (visible bool) {
	u.row, visible = screen.ReadCaretRow(u.display.frame.Grid)
	return visible
}

// takeEnd moves to the end and removes the last row. It uses a probe, because keys
// that find the caret at the end already change nothing that could be waited for.
func (u *unwinding) takeEnd() error {
	down := u.keymap[keymap.End] + strings.Repeat(u.keymap.Press(keymap.LineEnd, keymap.Forward), linesPerMove)
	for !u.row.Last {
		if err := u.step(down, "", nil); err != nil {
			return err
		}
	}
	probed := func(row screen.CaretRow) bool { return row.Last && strings.HasSuffix(row.Text, probe) }
	if err := u.step(down+prompt.Paste(probe), u.keymap[keymap.Erase], probed); err != nil {
		return err
	}
	u.taken = strings.TrimSuffix(u.row.Text, probe)
	return u.step(u.keymap[keymap.KillBack], "", nil)
}

// takeSome removes the last row, or if that is empty, the one character that began it.
func (u *unwinding) takeSome() error {
	if u.row.Text != "" {
		u.taken = u.row.Text + u.taken
		return u.step(u.keymap[keymap.KillBack], "", nil)
	}
	unprobe := u.keymap.Press(keymap.Erase, keymap.Erase)
	if err := u.step(prompt.Paste(rowProbe), unprobe, nil); err != nil {
		return err
	}
	hidden := " "
	if u.row.Text == rowProbe {
		hidden = "\n"
	}
	u.taken = hidden + u.taken
	return u.step(unprobe+u.keymap[keymap.Erase], "", nil)
}

// step presses keys and waits for the caret's row to change, and to be as wanted if that is given.
// If the work stops here, unprobe is pressed and all that was taken goes back.
func (u *unwinding) step(keys, unprobe string, wanted func(screen.CaretRow) bool) error {
	undo := [][]byte{[]byte(unprobe), []byte(u.layout().Pastes(u.taken))}
	if err := u.press(keys, slices.DeleteFunc(undo, func(burst []byte) bool { return len(burst) == 0 })...); err != nil {
		return err
	}
	before := u.row
	return u.await(func() bool { return u.readRow() && u.row != before && (wanted == nil || wanted(u.row)) })
}
