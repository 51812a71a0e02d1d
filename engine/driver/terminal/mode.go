package terminal

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/driver"
)

// SetMode implements driver.Process. The mode key approves a write if its dialog opens underneath, and
// the cycle passes through looser modes. So it is pressed only while no tool call is undecided and new ones are held.
func (c *claude) SetMode(ctx context.Context, wanted api.Mode) error {
	if !c.handle.LiveControls {
		return api.RestartRequired.Err()
	}
	var done, blocked bool
	c.update(func() {
		done = c.controls.Mode == wanted
		blocked = c.tools.deciding()
		c.tools.modeWanted = blocked && !done
	})
	if done {
		c.update(func() { c.tools.closedUntil = time.Time{} })
		return nil
	}
	if blocked {
		return driver.ErrNotNow
	}
	defer c.update(func() { c.tools.closedUntil = time.Time{} })
	return c.steer(ctx, func(h *hand) error {
		c.update(func() {
			c.tools.closeGate()
			blocked = !c.safeToCycle()
			c.tools.modeWanted = c.tools.deciding()
		})
		if blocked {
			return driver.ErrNotNow
		}
		if err := h.cycleTo(wanted); err != nil {
			return err
		}
		c.update(func() { c.controls.Mode = wanted })
		return nil
	})
}

func (c *claude) safeToCycle() bool {
	return !c.tools.deciding() && len(c.asked) == 0 && !c.atDialog() && time.Now().Before(c.tools.closedUntil)
}

// cycleTo presses the mode key and reads the marker after each press, until it shows wanted or has shown all there are.
func (h *hand) cycleTo(wanted api.Mode) error {
	first := h.view().Mode
	if first == "" && look(h.c, func() bool { return h.c.controls.Mode != api.ModeDefault }) {
		return api.RestartRequired.Err()
	}
	first = cmp.Or(first, api.ModeDefault)
	var seen []api.Mode
	for now := first; now != wanted; {
		var err error
		if now, err = h.nextMode(now); err != nil {
			return err
		}
		if slices.Contains(seen, now) || now == first {
			return errors.Join(api.ModeUnreachable.With(api.Args{Value: string(wanted)}), h.fallBack(now, first))
		}
		seen = append(seen, now)
	}
	return nil
}

// fallBack is for a mode that the cycle leaves and never comes back to: it goes on to one that is no looser.
func (h *hand) fallBack(now, first api.Mode) (err error) {
	for presses := 0; err == nil && now.LooserThan(first) && presses < len(api.Modes); presses++ {
		now, err = h.nextMode(now)
	}
	return err
}

func (h *hand) nextMode(now api.Mode) (next api.Mode, err error) {
	c := h.c
	if !look(c, c.safeToCycle) {
		return "", driver.ErrNotNow // the change stays wanted, and goes on from here
	}
	if err := h.press(prompt.NextMode); err != nil {
		return "", err
	}
	changed := func() bool {
		next = cmp.Or(c.view.Mode, api.ModeDefault) // 2.1.200 shows no marker for it
		return next != now && boxIsOpen(c.view)
	}
	if h.await(changed) != nil {
		return "", api.RestartRequired.Err()
	}
	return next, nil
}
