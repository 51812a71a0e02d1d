package terminal

import (
	"cmp"
	"context"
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
	// echoTime is what it usually needs at most, so the screen is current this long after the user's last key.
	echoTime = 80 * time.Millisecond
	// renewEvery keeps the lease alive while Claude is slow.
	renewEvery = 2 * time.Second
)

// errNoEcho means that the screen did not show what the keys should have done.
var errNoEcho = api.NoResponse.Err()

// hand writes to the terminal while the user's keys are held.
type hand struct {
	c     *claude
	ctx   context.Context
	lease *relay.Lease
	// keymap has the keys that Claude knows at present.
	keymap keymap.Keymap
	// keys is the count of the user's keys, which stands still meanwhile.
	keys uint64
	// undo is what takes back the writes so far. The relay plays it if the work fails or the engine dies.
	undo [][]byte
	// undoRevised means that undo has changed since the relay was given it.
	undoRevised bool
}

// withKeys holds the user's keys while work runs. If work fails, what it wrote is undone first.
func (c *claude) withKeys(ctx context.Context, work func(*hand) error) error {
	select {
	case c.hand <- struct{}{}:
		defer func() { <-c.hand }()
	case <-ctx.Done():
		return ctx.Err()
	}
	client := look(c, func() *relay.Client { return c.relay })
	if client == nil {
		return driver.ErrNotNow
	}
	keys, err := c.settledKeys(ctx)
	if err != nil {
		return err
	}
	// Once begun, the work is finished even if whoever asked for it goes away.
	lease, held, err := client.Hold(c.ctx)
	if err != nil {
		c.update(c.box.rest)
		return driver.ErrNotNow
	}
	h := &hand{c: c, ctx: c.ctx, lease: lease, keymap: keys, keys: held.Keys}
	c.await(h.ctx, time.Until(held.LastKey.Add(echoTime)), func() bool { return false })
	if err = h.await(func() bool { return c.frame.Keys == held.Keys }); err == nil {
		err = work(h)
	}
	// Errors here mean that the lease has ended, or that the relay will see to the rest.
	if err != nil && !h.undoRevised {
		_ = lease.Rollback()
		return err
	}
	if err != nil {
		for _, burst := range h.undo {
			_ = h.press(string(burst))
		}
	}
	_ = lease.Release()
	return err
}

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

// pressMarked fails with ErrNotNow if nothing was written, or if a long text was begun and undo will follow it.
func (h *hand) pressMarked(keys, mark string, undo [][]byte) error {
	if keys != "" {
		h.undo, h.undoRevised = undo, false
	}
	err := h.lease.Write(h.ctx, relay.Write{Data: []byte(keys), Rollback: undo, Mark: mark})
	if errors.Is(err, relay.ErrLeaseEnded) || errors.Is(err, relay.ErrNotReading) {
		return driver.ErrNotNow
	}
	return err
}

// await waits for a condition, which runs under the lock.
func (h *hand) await(condition func() bool) error { return h.awaitFor(echoPatience, condition) }

func (h *hand) awaitFor(patience time.Duration, condition func() bool) error {
	for ; patience > renewEvery; patience -= renewEvery {
		if h.c.await(h.ctx, renewEvery, condition) {
			return nil
		}
		if err := h.press(""); err != nil {
			return err
		}
	}
	if !h.c.await(h.ctx, patience, condition) {
		return errNoEcho
	}
	return nil
}

// awaitBox waits until the box is as wanted. It fails with ErrNotNow as soon as a dialog takes its place.
func (h *hand) awaitBox(patience time.Duration, wanted func(screen.Box) bool) (screen.Box, error) {
	var view screen.View
	err := h.awaitFor(patience, func() bool {
		view = h.c.view
		return !boxIsOpen(view) || wanted(*view.Box)
	})
	if !boxIsOpen(view) {
		return screen.Box{}, driver.ErrNotNow
	}
	return *view.Box, err
}

func (h *hand) view() screen.View { return look(h.c, func() screen.View { return h.c.view }) }

func boxIsOpen(view screen.View) bool { return view.Box != nil && !view.Covered }

// steer is withKeys for working Claude's own controls.
func (c *claude) steer(ctx context.Context, work func(*hand) error) error {
	if look(c, c.deciding) {
		return driver.ErrNotNow
	}
	return c.withKeys(ctx, func(h *hand) error {
		c.update(func() { c.steering = true })
		defer c.update(func() {
			c.steering = false
			c.controls.Mode = cmp.Or(c.view.Mode, c.controls.Mode)
		})
		return c.holdingTools(func() error { return work(h) })
	})
}
