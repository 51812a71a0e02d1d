package history

import (
	"context"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/transcript"
	"kaiwu/internal/filewatch"
)

// Follow passes on the whole conversation, at once and whenever its file changes, until ctx ends.
func Follow(ctx context.Context, c *Conversation, show func([]api.Entry) error) error {
	changed := make(chan struct{}, 1)
	stop, err := filewatch.Watch(c.Path, func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	})
	if err != nil {
		return api.WatchFailed.With(api.Args{Path: c.Path, Detail: err.Error()})
	}
	defer stop()
	for reader := transcript.NewReader(c.Path); ; {
		if _, err := reader.Read(); err != nil {
			return unreadable(c.Path, err)
		}
		if err := show(reader.Entries()); err != nil {
			return err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil
		}
	}
}
