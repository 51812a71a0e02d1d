package terminal

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/keymap"
	"kaiwu/engine/claude/screen"
	"kaiwu/engine/driver"
)

// modeCycle is a change of mode that has begun and not ended. It may take several tries.
type modeCycle struct {
	// first is the mode before it began, and empty while there is no such change.
	first api.Mode
	// pressedAt is the mode in which the key was pressed, until the marker has moved on.
	pressedAt api.Mode
}

// SetMode implements driver.Process. The mode key approves a write if its dialog opens underneath, and
// the cycle passes through looser modes. So it is pressed only while no tool call is undecided and new ones are held.
func (c *claude) SetMode(ctx context.Context, wanted api.Mode) error {
	if !c.handle.LiveControls {
		return api.RestartRequired.Err()
	}
	var err error
	if look(c, func() bool { return c.controls.Mode != wanted || c.cycle.pressedAt != "" }) {
		err = c.steer(ctx, func(h *hand) error { return h.cycleTo(wanted) })
	}
	c.update(func() {
		if c.tools.wantQuiet = errors.Is(err, driver.ErrNotNow); !c.tools.wantQuiet {
			c.cycle, c.tools.closedUntil = modeCycle{}, time.Time{}
		}
		if err == nil {
			c.controls.Mode = wanted
		}
	})
	return err
}

// shownMode counts a missing marker as the default mode, for which 2.1.200 has none.
func (c *claude) shownMode() api.Mode { return cmp.Or(c.view.Mode, api.ModeDefault) }

// cycleTo presses the mode key and reads the marker after each press, until it shows wanted or has shown all there are.
func (h *hand) cycleTo(wanted api.Mode) error {
	c := h.c
	if err := h.need(keymap.NextMode); err != nil {
		return err
	}
	// On a low screen the marker is cut off, and a key would change the mode unseen.
	readable := h.awaitFor(redrawTime, func() bool {
		return c.view.Mode != "" || (c.controls.Mode == api.ModeDefault && !screen.MarksDefaultMode(c.files.status.Version))
	}) == nil
	var cycle modeCycle
	c.update(func() {
		c.cycle.first = cmp.Or(c.cycle.first, c.shownMode())
		cycle = c.cycle
	})
	// Claude has read the last try's key by now. If the marker still does not move, that key does something else.
	if !readable || (cycle.pressedAt != "" && h.awaitNextMode(cycle.pressedAt) != nil) {
		return api.RestartRequired.Err()
	}
	var seen []api.Mode
	for now := look(c, c.shownMode); now != wanted; now = look(c, c.shownMode) {
		if slices.Contains(seen, now) {
			return h.fallBack(cycle.first, api.ModeUnreachable.With(api.Args{Value: string(wanted)}))
		}
		seen = append(seen, now)
		if err := h.nextMode(now); err != nil {
			return err
		}
	}
	return nil
}

// fallBack returns to the first mode, or if the cycle never comes back to that, to one that is no looser.
func (h *hand) fallBack(first api.Mode, refusal error) error {
	for presses := range 2 * len(api.Modes) {
		now := look(h.c, h.c.shownMode)
		if now == first || (presses >= len(api.Modes) && !now.LooserThan(first)) {
			break
		}
		if err := h.nextMode(now); err != nil {
			return err
		}
	}
	return refusal
}

// nextMode fails with ErrNotNow, so that the change stays wanted: giving up halfway could leave a looser mode.
func (h *hand) nextMode(now api.Mode) error {
	c := h.c
	if !look(c, c.toolsAreHeld) {
		return driver.ErrNotNow
	}
	if err := h.do(keymap.NextMode); err != nil {
		return err
	}
	c.update(func() { c.cycle.pressedAt = now })
	if h.awaitNextMode(now) != nil {
		return driver.ErrNotNow
	}
	return nil
}

func (h *hand) awaitNextMode(before api.Mode) error {
	c := h.c
	err := h.await(func() bool { return c.shownMode() != before && boxIsOpen(c.view) })
	if err == nil {
		c.update(func() { c.cycle.pressedAt = "" })
	}
	return err
}
