package zellij

import (
	"context"
	"errors"
)

// Start fails: zellij is not used here.
func Start(context.Context, Options) (Server, error) { return Server{}, errors.ErrUnsupported }

// Close has nothing to end.
func (Server) Close(context.Context) error { return nil }
