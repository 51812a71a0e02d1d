package terminal

import (
	"context"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/keymap"
	"kaiwu/engine/claude/screen"
	"kaiwu/engine/driver"
)

// typist lends the keyboard for work in the input box, and only touches a draft when the user asks for that.
type typist struct {
	guard    *guard
	keyboard *keyboard
	box      *inputBox
}

// write runs work on a box that is proved empty. It fails with ErrNotNow if there is a draft or a dialog.
func (t *typist) write(ctx context.Context, work func(editor) error) error {
	return t.keyboard.use(ctx, func(h *hand) error {
		if err := h.need(editingKeys...); err != nil {
			return err
		}
		e := editor{h, t.box}
		var blocked, leftover, proved bool
		t.guard.update(func() {
			_, hasDraft := t.box.draft()
			blocked, leftover = hasDraft || t.box.dialogs.inTheWay() || t.box.awaitsRefused(), t.box.holdsOwnText()
			proved = t.box.knows(h.keys, wasEmpty) && !t.box.unclear() && !t.box.littered
			t.box.writing = !blocked
		})
		if blocked {
			return driver.ErrNotNow
		}
		defer t.guard.update(func() { t.box.writing = false })
		if leftover {
			if err := e.clear(); err != nil {
				return err
			}
		}
		if leftover || !proved {
			if err := e.proveEmpty(); err != nil {
				return err
			}
		}
		err := work(e)
		if err != nil {
			e.takeOutUnsubmitted()
		}
		return err
	})
}

// tidyUp takes out a text of Kaiwu's that was left in the box, as every write does first.
func (t *typist) tidyUp() { _ = t.write(t.guard.life, func(editor) error { return nil }) }

// draft is knownDraft, after a probe if the box needs one.
func (t *typist) draft() (api.Draft, error) {
	if look(t.guard, t.box.unclear) {
		t.tidyUp()
	}
	return t.knownDraft()
}

func (t *typist) knownDraft() (api.Draft, error) {
	found := false
	draft := look(t.guard, func() (draft api.Draft) { draft, found = t.box.draft(); return draft })
	if !found {
		return api.Draft{}, api.NoDraft.Err()
	}
	return draft, nil
}

func (t *typist) clearDraft(ctx context.Context, shown api.Draft) (text string, err error) {
	err = t.keyboard.use(ctx, func(h *hand) error {
		if err := h.need(append([]keymap.Action{keymap.NewLine}, editingKeys...)...); err != nil {
			return err
		}
		if now, err := t.knownDraft(); err != nil {
			return err
		} else if now != shown {
			return api.DraftChanged.Err()
		}
		// Meanwhile the draft is not shown as it shrinks, and no message is written.
		t.guard.update(func() { t.box.writing = true })
		defer t.guard.update(func() { t.box.writing = false })
		if text, err = (editor{h, t.box}).takeDraft(shown.Text); err != nil {
			return err
		}
		t.guard.update(func() { t.box.note(h.keys, wasDisturbed) })
		return nil
	})
	return text, err
}

func (t *typist) restoreDraft(ctx context.Context, text string) error {
	return t.write(ctx, func(e editor) error {
		if err := e.need(keymap.NewLine); err != nil {
			return err
		}
		t.guard.update(func() { t.box.note(e.keys, holdsTheirs) })
		if err := e.press(e.layout().Pastes(text)); err != nil {
			return err
		}
		_, err := e.awaitBox(echoPatience, func(box screen.Box) bool { return !looksEmpty(box) })
		return err
	})
}
