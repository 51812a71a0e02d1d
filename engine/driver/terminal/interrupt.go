package terminal

import (
	"context"
	"errors"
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
	// menuPatience is how long a turn must go on after Esc to show that the key only closed a draft's menu.
	menuPatience = 700 * time.Millisecond
)

// interrupter aborts the lead's turn.
type interrupter struct {
	guard       *guard
	keyboard    *keyboard
	reporter    *driver.Reporter
	observer    driver.Observer
	display     *display
	files       *files
	turn        *turn
	permissions *permissions
	dialogs     *dialogs
	box         *inputBox
	submissions *submissions
}

func (i *interrupter) interrupt(ctx context.Context, forMessage bool) error {
	err := i.keyboard.use(ctx, func(h *hand) error {
		if forMessage {
			if look(i.guard, i.dialogs.inTheWay) {
				return driver.ErrNotNow // a message must not dismiss a dialog
			}
			if err := h.need(keymap.Interrupt); err != nil {
				return err
			}
			if err := i.takeBackQueue(editor{h, i.box}); err != nil {
				return err
			}
		}
		return i.abortTurn(h)
	})
	if forMessage && lacksKey(err) { // no command is waiting to show this error
		i.guard.update(func() { i.observer.Notice(api.AsProblem(err)) })
	}
	return err
}

// takeBackQueue pulls Kaiwu's messages out of Claude's queue, or Esc would run them at once.
// Up pulls the whole queue into the box, so they are left alone if the user has a draft or a queued prompt too.
func (i *interrupter) takeBackQueue(e editor) error {
	var text string
	var cols int
	var ghost string
	probed := false
	if look(i.guard, func() bool { return i.display.view.Queued && i.box.unclear() }) {
		if err := e.need(editingKeys...); err != nil {
			return err
		}
		if err := e.proveEmpty(); err != nil {
			return err
		}
		probed = true
	}
	i.guard.update(func() {
		if view := i.display.view; view.Queued && view.Box != nil && (view.Box.Content == screen.Empty || probed) {
			text, cols, ghost = i.beginRecall(), i.display.frame.Grid.Cols, view.Box.Unclear
		}
	})
	if text == "" {
		return nil
	}
	defer i.guard.update(func() { i.submissions.recalling = 0 })
	if err := e.need(keymap.Recall, keymap.KillBack, keymap.KillForward); err != nil {
		return err
	}
	undo := e.keymap.Bursts(keymap.KillBack, 2*prompt.Rows(text, cols))
	if err := e.pressMarked(e.keymap[keymap.Recall], mark(time.Now()), undo); err != nil {
		return err
	}
	// If the queue has just been run, Up brings an old prompt instead. Only Claude's records tell which happened.
	filled := func(box screen.Box) bool { return !looksEmpty(box) || box.Unclear != "" && box.Unclear != ghost }
	if _, err := e.awaitBox(echoPatience, filled); err != nil {
		return err
	}
	if err := e.clear(); err != nil {
		return err
	}
	return e.await(func() bool { return i.submissions.recalling <= 0 })
}

// beginRecall runs under the lock. It returns what Claude's queue would put into the box, or nothing unless all of that is Kaiwu's.
func (i *interrupter) beginRecall() (text string) {
	i.files.readTranscript()
	i.reporter.Tell()
	recalled := i.observer.Recall()
	for _, message := range recalled {
		text += textOf(message) + "\n"
	}
	i.submissions.recalling = len(recalled)
	return text
}

// abortTurn presses Esc, or the key bound in its place, until the turn is over. It looks
// before each press, because Esc pressed twice while Claude is idle would clear a draft.
func (i *interrupter) abortTurn(h *hand) error {
	start, before := time.Now(), h.view()
	over := func() bool { return !i.turn.busy() || i.turn.ended.After(start) }
	if before.Box != nil && looksEmpty(*before.Box) {
		// Claude may put the aborted prompt back.
		i.guard.update(func() { i.box.note(h.keys, wasDisturbed); i.box.aborted = true })
	}
	mayHaveMenu := before.Box != nil && prompt.MayOpenMenu(before.Box.Text)
	for range mostEscapes {
		var done, elsewhere bool
		var shown screen.View
		i.guard.update(func() {
			i.files.readStatus()
			done, shown = over(), i.display.view
			elsewhere = shown.Box == nil && !i.permissions.leadIsAsking()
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
		acted := func() bool { return over() || (shown.VimInsert && !i.display.view.VimInsert) }
		if mayHaveMenu {
			mayHaveMenu = false
			_ = h.awaitFor(menuPatience, acted)
		} else if err := h.await(acted); err != nil {
			return errors.Join(err, i.resumeInsert(h, before))
		}
	}
	return i.resumeInsert(h, before)
}

// resumeInsert returns vim to INSERT with the caret where it was, or the user's next letters would be commands.
func (i *interrupter) resumeInsert(h *hand, before screen.View) error {
	if now := h.view(); !before.VimInsert || now.VimInsert || before.Box == nil || !boxIsOpen(now) {
		return nil
	}
	if err := h.press(keymap.ResumeInsert(before.Box.CursorCol)); err != nil {
		return err
	}
	return h.await(func() bool { return i.display.view.VimInsert })
}
