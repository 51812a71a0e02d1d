package terminal

import (
	"context"
	"errors"
	"strings"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/keymap"
	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/claude/screen"
	"kaiwu/engine/driver"
)

const (
	// mostEscapes allows for Esc first closing a menu and then leaving vim's INSERT mode.
	mostEscapes = 3
	// menuPatience is how long after Esc a turn that goes on shows that it only closed a draft's menu.
	menuPatience = 700 * time.Millisecond
)

// Interrupt implements driver.Process.
func (c *claude) Interrupt(ctx context.Context, forMessage bool) error {
	err := c.withKeys(ctx, func(h *hand) error {
		if forMessage {
			if look(c, c.atDialog) {
				return driver.ErrNotNow // a message must not dismiss a dialog
			}
			if err := h.need(keymap.Interrupt); err != nil {
				return err
			}
			if err := h.takeBackQueue(); err != nil {
				return err
			}
		}
		return h.abortTurn()
	})
	if forMessage && lacksKey(err) { // nobody waits for this error
		c.update(func() { c.observer.Notice(api.AsProblem(err)) })
	}
	return err
}

// takeBackQueue pulls Kaiwu's messages out of Claude's queue, or Esc would run them at once.
// Up pulls everything into the box, so it leaves them if the user has a draft or a queued prompt too.
func (h *hand) takeBackQueue() error {
	c := h.c
	var text string
	var cols int
	c.update(func() {
		if c.view.Queued && c.view.Box != nil && c.view.Box.Content == screen.Empty {
			text, cols = c.beginRecall(), c.frame.Grid.Cols
		}
	})
	if text == "" {
		return nil
	}
	defer c.update(c.endRecall)
	if err := h.need(keymap.Recall, keymap.KillBack, keymap.KillForward); err != nil {
		return err
	}
	undo := h.keymap.Bursts(keymap.KillBack, 2*prompt.Rows(text, cols))
	if err := h.pressMarked(h.keymap[keymap.Recall], mark(time.Now(), true), undo); err != nil {
		return err
	}
	// If the queue has just been run, Up brings an old prompt instead. Only Claude's records tell which happened.
	if _, err := h.awaitBox(echoPatience, func(box screen.Box) bool { return !looksEmpty(box) }); err != nil {
		return err
	}
	if err := h.clear(); err != nil {
		return err
	}
	return h.await(c.recallIsRecorded)
}

// abortTurn presses Esc, or the key in its place, until the turn is over, and at most once more than is seen to be needed:
// twice while Claude is idle, it would clear a draft.
func (h *hand) abortTurn() error {
	c, start, before := h.c, time.Now(), h.view()
	over := func() bool { return !c.busy() || c.turn.ended.After(start) }
	if before.Box != nil && looksEmpty(*before.Box) {
		// Claude may put the aborted prompt back.
		c.update(func() { c.box.note(h.keys, wasDisturbed); c.box.aborted = true })
	}
	mayHaveMenu := before.Box != nil && strings.ContainsAny(before.Box.Text, "/@")
	for range mostEscapes {
		var done, elsewhere bool
		var shown screen.View
		c.update(func() {
			c.readStatus()
			done, shown = over(), c.view
			elsewhere = c.view.Box == nil && !c.leadIsAsking()
		})
		if done {
			break
		}
		if elsewhere {
			return driver.ErrNotNow // Esc would only close what the user has open, or refuse another agent
		}
		action := keymap.Interrupt
		if shown.Box == nil {
			action = keymap.Dismiss // the lead's own dialog has the keys
		} else if shown.VimInsert {
			if err := h.need(keymap.Interrupt); err != nil {
				return err // before the user's mode is changed for nothing
			}
			action = keymap.LeaveInsert
		}
		if err := h.do(action); err != nil {
			return err
		}
		acted := func() bool { return over() || (shown.VimInsert && !c.view.VimInsert) }
		if mayHaveMenu {
			mayHaveMenu = false
			_ = h.awaitFor(menuPatience, acted)
		} else if err := h.await(acted); err != nil {
			return errors.Join(err, h.resumeInsert(before))
		}
	}
	return h.resumeInsert(before)
}

// resumeInsert returns vim to INSERT with the caret where it was, or the user's next letters would be commands.
func (h *hand) resumeInsert(before screen.View) error {
	if now := h.view(); !before.VimInsert || now.VimInsert || before.Box == nil || !boxIsOpen(now) {
		return nil
	}
	key := "a"
	if before.Box.CursorCol == 0 {
		key = "i"
	}
	if err := h.press(key); err != nil {
		return err
	}
	return h.await(func() bool { return h.c.view.VimInsert })
}
