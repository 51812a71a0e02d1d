package terminal

import (
	"context"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/prompt"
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
func (c *claude) ClearDraft(ctx context.Context, shown api.Draft) error {
	return c.withKeys(ctx, func(h *hand) error {
		if now, err := c.Draft(); err != nil {
			return err
		} else if now != shown {
			return api.DraftChanged.Err()
		}
		if err := h.clear(); err != nil {
			return err
		}
		c.update(func() { c.box.note(h.keys, wasDisturbed) })
		return nil
	})
}

// RestoreDraft implements driver.Terminal.
func (c *claude) RestoreDraft(ctx context.Context, text string) error {
	return c.write(ctx, func(h *hand) error {
		c.update(func() { c.box.note(h.keys, holdsTheirs) })
		rows := look(c, func() int { return len(c.frame.Grid.Lines) })
		if err := h.press(prompt.Pastes(text, rows)); err != nil {
			return err
		}
		_, err := h.awaitBox(echoPatience, func(box screen.Box) bool { return !looksEmpty(box) })
		return err
	})
}
