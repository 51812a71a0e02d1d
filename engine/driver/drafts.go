package driver

import (
	"context"

	"kaiwu/engine/api"
)

// Drafts is what a Terminal can do with the text that the user has left in its input box.
type Drafts interface {
	Draft() (api.Draft, error)
	// ClearDraft empties the box if it still shows that draft. It returns the text in full, which the screen does not tell.
	ClearDraft(ctx context.Context, shown api.Draft) (string, error)
	RestoreDraft(ctx context.Context, text string) error
}
