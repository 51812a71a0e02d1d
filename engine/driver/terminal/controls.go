package terminal

import (
	"cmp"
	"context"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/hooks"
	"kaiwu/engine/driver"
)

// controls is the mode, model and effort that Claude is known to have.
type controls struct {
	display *display

	inForce api.Controls
	// adjusting is true while Kaiwu presses the keys of a control. What the screen shows meanwhile
	// is a passing state, and a picker that opens is not a request for the user.
	adjusting bool
}

func (c *controls) readHook(event hooks.Event) {
	c.inForce.Model = cmp.Or(event.ToModel, event.Model, c.inForce.Model)
	c.inForce.Effort = cmp.Or(event.Effort.Level, c.inForce.Effort)
	if c.display.view.Mode == "" { // a hook can be out of date, and the mode's marker on the screen never is
		c.inForce.Mode = cmp.Or(event.Mode, c.inForce.Mode)
	}
}

func (c *controls) readScreen() {
	if view := c.display.view; !c.adjusting {
		c.inForce = api.Controls{Mode: view.Mode, Effort: view.Effort}.Or(c.inForce)
	}
}

func (c *controls) endAdjusting() {
	c.adjusting = false
	c.inForce.Mode = cmp.Or(c.display.view.Mode, c.inForce.Mode)
}

// panel lends the keyboard for working Claude's own controls, whose keys would answer a dialog that opened under them.
type panel struct {
	guard    *guard
	keyboard *keyboard
	controls *controls
	gate     *gate
}

// adjust runs work while the user's keys and Claude's tool calls are held.
func (p *panel) adjust(ctx context.Context, work func(*hand) error) error {
	if look(p.guard, p.gate.deciding) {
		return driver.ErrNotNow
	}
	return p.keyboard.use(ctx, func(h *hand) error {
		p.guard.update(func() { p.controls.adjusting = true })
		defer p.guard.update(p.controls.endAdjusting)
		return p.gate.whileShut(func() error { return work(h) })
	})
}
