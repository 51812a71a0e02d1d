package terminal

import (
	"errors"
	"strings"
	"time"

	"kaiwu/engine/claude/keymap"
	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/claude/screen"
	"kaiwu/engine/driver"
)

// probe is pasted to find out whether the box is really empty. It is narrow, and means nothing to Claude.
const probe = "¦"

// These begin with End as a spare key. If the user has just pressed Ctrl+X, Claude takes the next key as the rest of that chord.
var (
	removeFirst = []keymap.Action{keymap.End, keymap.LineStart, keymap.Forward, keymap.Erase}
	moveToEnd   = []keymap.Action{keymap.End, keymap.LineEnd}
)

// editingKeys are all that it takes to put a text into the box and to take it out again.
var editingKeys = []keymap.Action{
	keymap.KillBack, keymap.KillForward, keymap.LineStart, keymap.LineEnd, keymap.Forward,
	keymap.Left, keymap.End, keymap.Erase, keymap.Backspace,
}

// A round of clearing removes up to mostKills rows or line breaks on either side of the caret.
const (
	mostClearingRounds = 400
	firstKills         = 16
	mostKills          = 256
)

// redrawTime is how long the box may be unreadable after a resize.
const redrawTime = time.Second

// editor is a hand at work in the input box. It keeps the box's record of whose text is there up to date.
type editor struct {
	*hand
	box *inputBox
}

func (e editor) layout() prompt.Box {
	return look(e.guard, func() prompt.Box { return e.box.shape(e.keymap[keymap.NewLine]) })
}

// takeOutUnsubmitted undoes a paste while watching the box, before the user's keys go on. The
// relay's rollback is blind, and a busy Claude drops some of its keys, so that is the last resort.
func (e editor) takeOutUnsubmitted() {
	box, shown := e.box, false
	_ = e.awaitFor(redrawTime, func() bool {
		shown = box.unsubmitted != "" && !box.dialogs.inTheWay() && box.holdsOwnText()
		return shown || box.unsubmitted == "" || box.dialogs.asking()
	})
	if shown && e.clear() == nil {
		_ = e.proveEmpty() // this shows that Claude has caught up, and leaves its own undo if it fails
	}
}

// proveEmpty finds what the screen hides: keys that Claude has read but not drawn, and a draft behind the caret.
// Ghost text gives way to the probe, and a draft does not.
func (e editor) proveEmpty() error {
	before := e.view().Box
	if err := e.press(prompt.Paste(probe), []byte(e.keymap[keymap.Erase])); err != nil {
		return err
	}
	box, err := e.awaitBox(echoPatience, func(box screen.Box) bool { return strings.Contains(box.Text, probe) })
	if err != nil && e.view().Box == nil {
		e.reviseUndo([]byte(e.keymap[keymap.Backspace])) // an unread Ctrl+R has made it a search term
	}
	if err != nil {
		return err
	}
	if before != nil && before.Unclear != "" && box.Text != probe && strings.HasPrefix(box.Text, probe) {
		return e.leaveDraft(box)
	}
	if box.Text != probe || box.Shell || box.Partial {
		return driver.ErrNotNow
	}
	e.guard.update(func() { e.box.claim(e.keys, probe, probe+probe) })
	found, remove := wasEmpty, e.keymap.Press(removeFirst...)
	if before == nil || before.Content == screen.Blank && before.Unclear == "" {
		remove = e.keymap[keymap.Erase] + remove
		if err := e.press(e.keymap.Press(moveToEnd...)+prompt.Paste(probe), []byte(remove)); err != nil {
			return err
		}
		if box, err = e.awaitBox(echoPatience, func(box screen.Box) bool { return strings.Count(box.Text, probe) == 2 }); err != nil {
			return err
		}
		if box.Text != probe+probe {
			found = holdsHidden
		}
	}
	if err := e.press(remove); err != nil {
		return err
	}
	if _, err := e.awaitBox(echoPatience, func(box screen.Box) bool { return !strings.Contains(box.Text, probe) }); err != nil {
		return err
	}
	e.guard.update(func() { e.box.note(e.keys, found); e.box.littered = false })
	if found == holdsHidden {
		return driver.ErrNotNow
	}
	return nil
}

// leaveDraft takes the probe away from the start of the user's draft, which needs no other until their next key.
func (e editor) leaveDraft(probed screen.Box) error {
	if err := e.press(e.keymap[keymap.Erase]); err != nil {
		return err
	}
	if _, err := e.awaitBox(echoPatience, func(box screen.Box) bool { return box.Text != probed.Text }); err != nil {
		return err
	}
	e.guard.update(func() { e.box.note(e.keys, holdsHidden) })
	return driver.ErrNotNow
}

// clear empties the box. Ctrl+C and Esc would be quicker, but both can interrupt a turn.
func (e editor) clear() error {
	for round, stalls, kills := 0, 0, firstKills; round < mostClearingRounds && stalls < 3; round, kills = round+1, min(2*kills, mostKills) {
		burst := e.keymap[keymap.End] + strings.Repeat(e.keymap[keymap.KillBack], kills) + strings.Repeat(e.keymap[keymap.KillForward], kills)
		frame := look(e.guard, func() int { return e.display.frames })
		if err := e.press(burst, e.undo...); err != nil {
			return err
		}
		if err := e.awaitFor(time.Second, func() bool { return e.display.frames != frame }); errors.Is(err, errNoEcho) {
			stalls++
		}
		if view := e.view(); view.Box == nil {
			return driver.ErrNotNow
		} else if looksEmpty(*view.Box) {
			e.reviseUndo()
			return nil
		}
	}
	return errNoEcho
}
