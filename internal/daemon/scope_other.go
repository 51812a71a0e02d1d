//go:build !linux

package daemon

import (
	"context"

	"kaiwu/internal/process"
)

// GiveScope does nothing: only Linux has systemd.
func GiveScope(context.Context, string, ...process.ID) {}
