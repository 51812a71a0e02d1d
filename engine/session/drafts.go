package session

import (
	"context"
	"errors"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
)

// Drafts clears what the user has left in the terminal's input box, and keeps a copy to put back.
type Drafts struct{ *state }

// Clear clears the box if it still holds the draft that was shown. What was shown is on disk first,
// and the exact text then takes its place.
func (d *Drafts) Clear(ctx context.Context, shown api.Draft) error {
	terminal, err := d.terminal(ctx)
	if err != nil {
		return err
	}
	if now, err := terminal.Draft(); err != nil {
		return err
	} else if now != shown {
		return api.DraftChanged.Err()
	}
	earlier := d.View().SavedDraft
	keep := func(copied string) error { return d.commit(func() error { d.record.SavedDraft = copied; return nil }) }
	if err := keep(withDraft(earlier, shown.Text)); err != nil {
		return err
	}
	exact, err := terminal.ClearDraft(ctx, shown)
	if err == nil {
		err = keep(withDraft(earlier, exact))
	} else if now, _ := terminal.Draft(); now == shown || api.DraftChanged.Is(err) || api.NoDraft.Is(err) {
		_ = keep(earlier) // nothing was cleared, so there is no copy to keep
	}
	return d.caughtUp(boxError(err))
}

// withDraft keeps an earlier copy that has not been restored or dropped.
func withDraft(saved, draft string) string {
	if saved == "" || saved == draft {
		return draft
	}
	return saved + "\n" + draft
}

// Restore puts the copy back into an empty box.
func (d *Drafts) Restore(ctx context.Context) error {
	terminal, err := d.terminal(ctx)
	if err != nil {
		return err
	}
	text := d.View().SavedDraft
	if text == "" {
		return api.NoSavedDraft.Err()
	}
	if err := terminal.RestoreDraft(ctx, text); err != nil {
		return boxError(err)
	}
	return d.Drop()
}

// Drop forgets the copy.
func (d *Drafts) Drop() error {
	return d.commit(func() error { d.record.SavedDraft = ""; return nil })
}

func boxError(err error) error {
	if errors.Is(err, driver.ErrNotNow) {
		return api.BoxNotFree.Err()
	}
	return err
}
