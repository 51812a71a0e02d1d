package terminal

import (
	"errors"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/keymap"
	"kaiwu/engine/claude/screen"
	"kaiwu/engine/driver"
	"kaiwu/hosts/relay"
)

const (
	// echoPatience is how long Claude may take to show the effect of a key.
	echoPatience = 5 * time.Second
	// renewEvery keeps the lease alive while Claude is slow.
	renewEvery = 2 * time.Second
)

// What is said when the user's bindings leave Kaiwu no key.
const (
	noKeyForAction api.Code = "keys.no_key"
	editingKeyGone api.Code = "keys.editing_key_gone"
)

// errNoEcho means that the screen did not show what the keys should have done.
var errNoEcho = api.NoResponse.Err()

// hand presses keys and watches the screen for their effect. It exists only inside keyboard.use, while the user's keys are held.
type hand struct {
	guard   *guard
	display *display
	lease   *relay.Lease
	// keymap has the keys that Claude knows at present, which the user can change in the file at keymapPath.
	keymap     keymap.Keymap
	keymapPath string
	// keys is the count of the user's keys, which stands still meanwhile.
	keys uint64
	// undo is what takes back the writes so far. The relay plays it if the work fails or the engine dies.
	undo [][]byte
	// undoRevised means that undo has changed since the relay was given it.
	undoRevised bool
}

// letGo lets the user's keys go on. Errors here mean that the lease has ended, or that the relay will see to the rest.
func (h *hand) letGo(undo bool) {
	if undo && !h.undoRevised {
		_ = h.lease.Rollback()
		return
	}
	if undo {
		for _, burst := range h.undo {
			_ = h.press(string(burst))
		}
	}
	_ = h.lease.Release()
}

// need fails unless each action has a key. Work asks before its first write, so that it never has to stop halfway.
func (h *hand) need(actions ...keymap.Action) error {
	action, missing := h.keymap.Missing(actions...)
	if !missing {
		return nil
	}
	args := api.Args{Value: string(action), Path: h.keymapPath}
	if action.Bindable() {
		return noKeyForAction.With(args)
	}
	return editingKeyGone.With(args)
}

func lacksKey(err error) bool { return noKeyForAction.Is(err) || editingKeyGone.Is(err) }

// reviseUndo is for when the screen shows that other keys, or none, take the writes back.
func (h *hand) reviseUndo(undo ...[]byte) { h.undo, h.undoRevised = undo, true }

// press writes keys, after which undo is what takes everything back. With no keys it renews the lease.
func (h *hand) press(keys string, undo ...[]byte) error { return h.pressMarked(keys, "", undo) }

// do presses the key of an action that leaves nothing to undo.
func (h *hand) do(action keymap.Action) error {
	if err := h.need(action); err != nil {
		return err
	}
	return h.press(h.keymap[action])
}

// pressMarked is press with a mark for the relay to keep. It fails with ErrNotNow if nothing
// was written, or if only the start of a long text was, which undo will take out again.
func (h *hand) pressMarked(keys, mark string, undo [][]byte) error {
	if keys != "" {
		h.undo, h.undoRevised = undo, false
	}
	err := h.lease.Write(h.guard.life, relay.Write{Data: []byte(keys), Rollback: undo, Mark: mark})
	if errors.Is(err, relay.ErrLeaseEnded) || errors.Is(err, relay.ErrNotReading) {
		return driver.ErrNotNow
	}
	return err
}

// await waits for a condition, which runs under the lock.
func (h *hand) await(condition func() bool) error { return h.awaitFor(echoPatience, condition) }

func (h *hand) awaitFor(patience time.Duration, condition func() bool) error {
	for ; patience > renewEvery; patience -= renewEvery {
		if h.guard.await(h.guard.life, renewEvery, condition) {
			return nil
		}
		if err := h.press(""); err != nil {
			return err
		}
	}
	if !h.guard.await(h.guard.life, patience, condition) {
		return errNoEcho
	}
	return nil
}

// awaitBox waits until the box is as wanted. It fails with ErrNotNow as soon as a dialog takes its place.
func (h *hand) awaitBox(patience time.Duration, wanted func(screen.Box) bool) (screen.Box, error) {
	var view screen.View
	err := h.awaitFor(patience, func() bool {
		view = h.display.view
		return !boxIsOpen(view) || wanted(*view.Box)
	})
	if !boxIsOpen(view) {
		return screen.Box{}, driver.ErrNotNow
	}
	return *view.Box, err
}

func (h *hand) view() screen.View { return look(h.guard, func() screen.View { return h.display.view }) }

// moveFocus moves one row in a dialog's list, and waits to see that. undo stays as it is.
func (h *hand) moveFocus(dialog *screen.Dialog, down bool) error {
	move := keymap.Previous
	if down {
		move = keymap.Next
	}
	if err := h.need(move); err != nil {
		return err
	}
	if err := h.press(h.keymap[move], h.undo...); err != nil {
		return err
	}
	// The key is never repeated. A slow Claude would act on both, and on the second only after the focus was verified.
	return h.await(func() bool { return focused(h.display.view.Dialog).Label != focused(dialog).Label })
}
