//go:build !linux

package tray

import (
	"context"
	"log/slog"

	"kaiwu/tray/banners"
)

func (n *Notifier) connect(sender Sender) (follow func(context.Context)) {
	board := &board{act: n.act, fallback: sender.Fallback}
	sender.OnClick = board.clicked
	var err error
	if board.center, err = banners.Open(sender.App); err != nil {
		slog.Warn("notifications will have fixed wording", "error", err)
	}
	return func(ctx context.Context) { board.follow(ctx, n.wanted) }
}
