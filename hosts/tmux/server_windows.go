package tmux

import (
	"context"
	"errors"
)

// Start fails: there is no tmux here.
func Start(context.Context, Options) (Server, error) { return Server{}, errors.ErrUnsupported }

// Close has nothing to end.
func (Server) Close(context.Context) error { return nil }
