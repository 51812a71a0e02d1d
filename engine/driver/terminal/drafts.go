package terminal

import (
	"context"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/keymap"
	"kaiwu/engine/claude/screen"
)

// Draft implements driver.Terminal.
func (c *claude) Draft() (api.Draft, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if draft, ok := c.draft(); ok {
		return draft, nil
	}
	return api.Draft{}, api.NoDraft.Err()
}

// ClearDraft implements driver.Terminal.
func (c *claude) ClearDraft(ctx context.Context, shown api.Draft) (text string, err error) {
	err = c.withKeys(ctx, func(h *hand) error {
		if err := h.need(append([]keymap.Action{keymap.NewLine}, editingKeys...)...); err != nil {
			return err
		}
		if now, err := c.Draft(); err != nil {
			return err
		} else if now != shown {
			return api.DraftChanged.Err()
		}
		// Meanwhile the draft is not shown as it shrinks, and no message is written.
		c.update(func() { c.box.writing = true })
		defer c.update(func() { c.box.writing = false })
		if text, err = h.takeDraft(shown.Text); err != nil {
			return err
		}
		c.update(func() { c.box.note(h.keys, wasDisturbed) })
		return nil
	})
	return text, err
}

// RestoreDraft implements driver.Terminal.
func (c *claude) RestoreDraft(ctx context.Context, text string) error {
	return c.write(ctx, func(h *hand) error {
		if err := h.need(keymap.NewLine); err != nil {
			return err
		}
		c.update(func() { c.box.note(h.keys, holdsTheirs) })
		if err := h.press(h.layout().Pastes(text)); err != nil {
			return err
		}
		_, err := h.awaitBox(echoPatience, func(box screen.Box) bool { return !looksEmpty(box) })
		return err
	})
}
