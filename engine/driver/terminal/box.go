package terminal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/keymap"
	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/claude/screen"
	"kaiwu/engine/driver"
)

// probe is pasted to find out whether the box is really empty. It is narrow, and means nothing to Claude.
const probe = "¦"

// End comes first to be swallowed by a pending Ctrl+X of the user's, which would give the next key another meaning.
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

// Why the box cannot be worked at all.
const (
	terminalTooSmall api.Code = "box.too_small"
	screenReaderMode api.Code = "box.screen_reader"
)

const mostOwnTexts = 32

// redrawTime is how long the box may be unreadable after a resize.
const redrawTime = time.Second

// boxMemory is what is known about the input box beyond what the screen shows. It holds until the user's next key.
type boxMemory struct {
	// keys is the count of the user's keys when finding was made.
	keys    uint64
	finding finding
	// own are the latest texts that Kaiwu put into the box, in full and as they were shown.
	own []prompt.Outline
	// unsubmitted is the latest of them until it is submitted. A dialog can swallow the end of its paste, or some of the keys that undo it.
	unsubmitted prompt.Outline
	// folding means that it is to show as a chip, whose words are not known yet.
	folding bool
	// writing is true while what the box shows is Kaiwu's work in progress.
	writing bool
	// aborted means that a turn was interrupted over an empty box, so what is in it now is that turn's prompt.
	aborted bool
	// littered means that one of them may have been left there, and should go without waiting for the next message.
	littered bool
	// restUntil delays the next write after one that failed.
	restUntil time.Time
	// problem says why Kaiwu cannot work the box at all, or not with the keys that the user meant.
	problem *api.Problem
	// forScreenReader is true once Claude has been seen to draw no box for that reason.
	forScreenReader bool
	bindings        bindings
	// failures counts the writes in a row that never showed.
	failures int
	// enterSubmits is true once Claude has shown that it does not know the safer submit keys.
	enterSubmits bool
}

type finding int

const (
	// wasEmpty: the box was empty with no key unread, so any text in it now did not come from the keys.
	wasEmpty finding = iota
	// wasDisturbed: the same, but something may have come into it that is not drawn yet.
	wasDisturbed
	// holdsSpaces: it looks empty, and holds spaces behind the caret.
	holdsSpaces
	// holdsTheirs: Kaiwu put the user's own text there.
	holdsTheirs
)

func (b *boxMemory) note(keys uint64, found finding) {
	b.keys, b.finding, b.unsubmitted, b.folding, b.aborted = keys, found, "", false, false
}

// claim notes that what the box is about to show is Kaiwu's, to be taken out again if it stays.
func (b *boxMemory) claim(keys uint64, texts ...prompt.Outline) {
	b.note(keys, wasDisturbed)
	b.own, b.littered = append(b.own[max(0, len(b.own)-mostOwnTexts):], texts...), true
}

// rest lets the screen settle before a write is tried again.
func (b *boxMemory) rest() { b.restUntil = time.Now().Add(150 * time.Millisecond) }

func (b *boxMemory) knows(keys uint64, findings ...finding) bool {
	return b.keys == keys && slices.Contains(findings, b.finding)
}

// shows reports whether the box shows this text and nothing else, as far as can be seen.
func shows(box screen.Box, text prompt.Outline) bool {
	shown := prompt.OutlineOf(box.Text)
	return !box.Shell && shown != "" && (shown == text || (box.Partial && (shown.Ends(text) || shown.Abridges(text))))
}

// showsStartOf is shows for a text whose end may be missing.
func showsStartOf(box screen.Box, text prompt.Outline) bool {
	shown := prompt.OutlineOf(box.Text)
	return !box.Shell && shown != "" && (shown.Begins(text) || (box.Partial && shown.Within(text)))
}

func looksEmpty(box screen.Box) bool { return box.Content != screen.Draft }

// holdsOwnText reports whether the box holds a text of Kaiwu's, with no key of the user's since.
func (c *claude) holdsOwnText() bool {
	box := c.view.Box
	if box == nil || !c.box.knows(c.frame.Keys, wasEmpty, wasDisturbed) {
		return false
	}
	if box.Chip && c.box.folding {
		return true
	}
	// Otherwise a chip with another number may be the user's, back from the stash.
	putBack := box.Chip && (c.box.aborted || c.box.littered)
	return showsStartOf(*box, c.box.unsubmitted) || slices.ContainsFunc(c.box.own, func(own prompt.Outline) bool {
		return shows(*box, own) || (box.Clipped && showsStartOf(*box, own)) ||
			(putBack && prompt.OutlineOf(box.Text).Unnumbered() == own.Unnumbered())
	})
}

// draft returns the user's text in the box, if there is any.
func (c *claude) draft() (api.Draft, bool) {
	switch box := c.view.Box; {
	case box == nil || c.holdsOwnText() || c.box.writing:
		return api.Draft{}, false
	case box.Content == screen.Blank && c.box.knows(c.frame.Keys, holdsSpaces):
		return api.Draft{Text: " "}, true
	default:
		return api.Draft{Text: box.Text, Partial: box.Partial || box.Clipped}, box.Content == screen.Draft
	}
}

// write is withKeys for work that puts text into the box. It begins with a box that is proved empty.
func (c *claude) write(ctx context.Context, work func(*hand) error) error {
	return c.withKeys(ctx, func(h *hand) error {
		if err := h.need(editingKeys...); err != nil {
			return err
		}
		var blocked, leftover, proved bool
		c.update(func() {
			_, hasDraft := c.draft()
			blocked, leftover, proved = hasDraft || c.atDialog(), c.holdsOwnText(), c.box.knows(h.keys, wasEmpty)
			c.box.writing = !blocked
		})
		if blocked {
			return driver.ErrNotNow
		}
		defer c.update(func() { c.box.writing = false })
		if leftover {
			if err := h.clear(); err != nil {
				return err
			}
		}
		if leftover || !proved {
			if err := h.proveEmpty(); err != nil {
				return err
			}
		}
		err := work(h)
		if err != nil {
			h.takeOutUnsubmitted()
		}
		return err
	})
}

// takeOutUnsubmitted undoes a paste while watching the box, before the user's keys go on. The
// relay's rollback is blind, and a busy Claude drops some of its keys, so that is the last resort.
func (h *hand) takeOutUnsubmitted() {
	c, shown := h.c, false
	_ = h.awaitFor(redrawTime, func() bool {
		shown = c.box.unsubmitted != "" && !c.atDialog() && c.holdsOwnText()
		return shown || c.box.unsubmitted == "" || c.view.Dialog != nil || c.leadIsAsking()
	})
	if shown && h.clear() == nil {
		_ = h.proveEmpty() // it shows that Claude has caught up, and leaves its own undo if it fails
	}
}

// proveEmpty finds what the screen hides: keys that Claude has read but not drawn, and spaces behind the caret.
func (h *hand) proveEmpty() error {
	before := h.view().Box
	if err := h.press(prompt.Paste(probe), []byte(h.keymap[keymap.Erase])); err != nil {
		return err
	}
	box, err := h.awaitBox(echoPatience, func(box screen.Box) bool { return strings.Contains(box.Text, probe) })
	if err != nil && h.view().Box == nil {
		h.reviseUndo([]byte(h.keymap[keymap.Backspace])) // an unread Ctrl+R has made it a search term
	}
	if err != nil {
		return err
	}
	if box.Text != probe || box.Shell || box.Partial {
		return driver.ErrNotNow
	}
	h.c.update(func() { h.c.box.claim(h.keys, probe, probe+probe) })
	found, remove := wasEmpty, h.keymap.Press(removeFirst...)
	if before == nil || before.Content == screen.Blank {
		remove = h.keymap[keymap.Erase] + remove
		if err := h.press(h.keymap.Press(moveToEnd...)+prompt.Paste(probe), []byte(remove)); err != nil {
			return err
		}
		if box, err = h.awaitBox(echoPatience, func(box screen.Box) bool { return strings.Count(box.Text, probe) == 2 }); err != nil {
			return err
		}
		if box.Text != probe+probe {
			found = holdsSpaces
		}
	}
	if err := h.press(remove); err != nil {
		return err
	}
	if _, err := h.awaitBox(echoPatience, func(box screen.Box) bool { return !strings.Contains(box.Text, probe) }); err != nil {
		return err
	}
	h.c.update(func() { h.c.box.note(h.keys, found); h.c.box.littered = false })
	if found == holdsSpaces {
		return driver.ErrNotNow
	}
	return nil
}

// clear empties the box. Ctrl+C and Esc would be quicker, but both can interrupt a turn.
func (h *hand) clear() error {
	for round, stalls, kills := 0, 0, firstKills; round < mostClearingRounds && stalls < 3; round, kills = round+1, min(2*kills, mostKills) {
		burst := h.keymap[keymap.End] + strings.Repeat(h.keymap[keymap.KillBack], kills) + strings.Repeat(h.keymap[keymap.KillForward], kills)
		frame := look(h.c, func() int { return h.c.frames })
		if err := h.press(burst, h.undo...); err != nil {
			return err
		}
		if err := h.awaitFor(time.Second, func() bool { return h.c.frames != frame }); errors.Is(err, errNoEcho) {
			stalls++
		}
		if view := h.view(); view.Box == nil {
			return driver.ErrNotNow
		} else if looksEmpty(*view.Box) {
			h.reviseUndo()
			return nil
		}
	}
	return errNoEcho
}

// tidyUp takes out a text of Kaiwu's that a hook sent back, or that a dialog kept from being undone.
func (c *claude) tidyUp() {
	if !c.box.littered || c.box.writing || c.atDialog() || !c.holdsOwnText() {
		return
	}
	c.box.littered = false
	go func() { _ = c.write(c.ctx, func(*hand) error { return nil }) }()
}

// followBox draws the conclusions about the input box.
func (c *claude) followBox() {
	c.watchBindings()
	b, shown := &c.box, c.frame.Grid
	b.forScreenReader = !c.dialog.boxSeen && (b.forScreenReader || screen.ForScreenReader(shown))
	switch {
	case b.forScreenReader:
		b.problem = screenReaderMode.Err()
	case c.view.Box == nil && len(shown.Lines) > 0 && screen.TooSmall(shown):
		b.problem = terminalTooSmall.With(api.Args{Value: fmt.Sprintf("%d×%d", screen.MinCols, screen.MinRows)})
	default:
		b.problem = b.bindings.problem
	}
	c.tidyUp()
}

// layout returns what decides how a text is pasted.
func (h *hand) layout() prompt.Box {
	return look(h.c, func() prompt.Box {
		size := h.c.frame.Grid
		return prompt.Box{Cols: size.Cols, Rows: len(size.Lines), NewLine: h.keymap[keymap.NewLine], Version: h.c.files.status.Version}
	})
}
