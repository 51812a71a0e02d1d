package driver

import (
	"context"

	"kaiwu/engine/api"
)

// Drafts is what a Terminal can do with the text that the user has left in its input box.
type Drafts interface {
	Draft() (api.Draft, error)
	ClearDraft(ctx context.Context, shown api.Draft) error
	RestoreDraft(ctx context.Context, text string) error
}
