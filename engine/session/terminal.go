package session

import (
	"context"
	"errors"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
)

// Terminal returns the session's terminal, if it is running and has one.
func (s *Session) Terminal(ctx context.Context) (driver.Terminal, error) {
	process, err := s.process(ctx)
	if err != nil {
		return nil, err
	}
	terminal, ok := process.(driver.Terminal)
	if !ok {
		return nil, api.NoTerminal.With(api.Args{Name: s.View().Name})
	}
	return terminal, nil
}

// ClearDraft clears the box if it still holds the draft that was shown. What was shown is on disk first,
// and the exact text then takes its place.
func (s *Session) ClearDraft(ctx context.Context, shown api.Draft) error {
	terminal, err := s.Terminal(ctx)
	if err != nil {
		return err
	}
	if now, err := terminal.Draft(); err != nil {
		return err
	} else if now != shown {
		return api.DraftChanged.Err()
	}
	earlier := s.View().SavedDraft
	keep := func(copied string) error { return s.commit(func() error { s.record.SavedDraft = copied; return nil }) }
	if err := keep(withDraft(earlier, shown.Text)); err != nil {
		return err
	}
	exact, err := terminal.ClearDraft(ctx, shown)
	if err == nil {
		err = keep(withDraft(earlier, exact))
	} else if now, _ := terminal.Draft(); now == shown || api.DraftChanged.Is(err) || api.NoDraft.Is(err) {
		_ = keep(earlier) // nothing was cleared, so there is no copy to keep
	}
	return s.caughtUp(boxError(err))
}

// withDraft keeps an earlier copy that has not been restored or dropped.
func withDraft(saved, draft string) string {
	if saved == "" || saved == draft {
		return draft
	}
	return saved + "\n" + draft
}

// RestoreDraft puts the copy back into an empty box.
func (s *Session) RestoreDraft(ctx context.Context) error {
	terminal, err := s.Terminal(ctx)
	if err != nil {
		return err
	}
	text := s.View().SavedDraft
	if text == "" {
		return api.NoSavedDraft.Err()
	}
	if err := terminal.RestoreDraft(ctx, text); err != nil {
		return boxError(err)
	}
	return s.DropDraft()
}

// DropDraft forgets the copy.
func (s *Session) DropDraft() error {
	return s.commit(func() error { s.record.SavedDraft = ""; return nil })
}

func boxError(err error) error {
	if errors.Is(err, driver.ErrNotNow) {
		return api.BoxNotFree.Err()
	}
	return err
}
