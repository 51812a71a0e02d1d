package terminal

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/keymap"
	"kaiwu/engine/claude/screen"
	"kaiwu/engine/claude/status"
	"kaiwu/engine/driver"
)

// modeSwitch changes the permission mode with Claude's mode key. That key approves a write if the write's dialog opens
// under it, and it cycles through looser modes. So it is pressed only while no tool call is undecided and new ones are held.
type modeSwitch struct {
	guard    *guard
	panel    *panel
	display  *display
	activity *status.Status
	controls *controls
	gate     *gate

	// A change may take several tries. first is the mode before the first of them, and empty while there is no such change.
	first api.Mode
	// pressedAt is the mode in which the key was last pressed, until the marker on the screen has moved on.
	pressedAt api.Mode
}

func (m *modeSwitch) set(ctx context.Context, wanted api.Mode) error {
	var err error
	if look(m.guard, func() bool { return m.controls.inForce.Mode != wanted || m.pressedAt != "" }) {
		err = m.panel.adjust(ctx, func(h *hand) error { return m.cycleTo(h, wanted) })
	}
	m.guard.update(func() {
		// After ErrNotNow there will be another try, for which the gate makes an opening.
		if m.gate.shutSoon = errors.Is(err, driver.ErrNotNow); !m.gate.shutSoon {
			m.first, m.pressedAt = "", ""
			m.gate.open()
		}
		if err == nil {
			m.controls.inForce.Mode = wanted
		}
	})
	return err
}

// shown counts a missing marker as the default mode, for which 2.1.200 has none.
func (m *modeSwitch) shown() api.Mode { return cmp.Or(m.display.view.Mode, api.ModeDefault) }

// cycleTo presses the mode key and reads the marker after each press, until it shows wanted or has shown all there are.
func (m *modeSwitch) cycleTo(h *hand, wanted api.Mode) error {
	if err := h.need(keymap.NextMode); err != nil {
		return err
	}
	// On a low screen the marker is cut off, and a key would change the mode unseen.
	readable := h.awaitFor(redrawTime, func() bool {
		return m.display.view.Mode != "" || (m.controls.inForce.Mode == api.ModeDefault && !screen.MarksDefaultMode(m.activity.Version))
	}) == nil
	var first, pressedAt api.Mode
	m.guard.update(func() {
		m.first, m.gate.staysShut = cmp.Or(m.first, m.shown()), true
		first, pressedAt = m.first, m.pressedAt
	})
	// Claude has read the last try's key by now. If the marker still does not move, that key does something else.
	if !readable || (pressedAt != "" && m.awaitNext(h, pressedAt) != nil) {
		return api.RestartRequired.Err()
	}
	var seen []api.Mode
	for now := look(m.guard, m.shown); now != wanted; now = look(m.guard, m.shown) {
		if slices.Contains(seen, now) {
			return m.fallBack(h, first, api.ModeUnreachable.With(api.Args{Mode: wanted}))
		}
		seen = append(seen, now)
		if err := m.next(h, now); err != nil {
			return err
		}
	}
	return nil
}

// fallBack returns to the first mode, or if the cycle never comes back to that, to one that is no looser.
func (m *modeSwitch) fallBack(h *hand, first api.Mode, refusal error) error {
	for presses := range 2 * len(api.Modes) {
		now := look(m.guard, m.shown)
		if now == first || (presses >= len(api.Modes) && !now.LooserThan(first)) {
			break
		}
		if err := m.next(h, now); err != nil {
			return err
		}
	}
	return refusal
}

// next presses the key once. It fails with ErrNotNow so that the change is tried again: giving up halfway could leave a looser mode.
func (m *modeSwitch) next(h *hand, now api.Mode) error {
	if !look(m.guard, m.gate.holds) {
		return driver.ErrNotNow
	}
	if err := h.do(keymap.NextMode); err != nil {
		return err
	}
	m.guard.update(func() { m.pressedAt = now })
	if m.awaitNext(h, now) != nil {
		return driver.ErrNotNow
	}
	return nil
}

func (m *modeSwitch) awaitNext(h *hand, before api.Mode) error {
	err := h.await(func() bool { return m.shown() != before && boxIsOpen(m.display.view) })
	if err == nil {
		m.guard.update(func() { m.pressedAt = "" })
	}
	return err
}
