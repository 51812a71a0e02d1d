package tray

import (
	"context"
	"log/slog"
	"net/url"

	"kaiwu/tray/banners"
)

// board keeps the notification centre of macOS or Windows in step with the notices.
type board struct {
	act func(Action)
	// center is nil if it cannot be reached. Then fallback gets fixed wording.
	center   banners.Center
	fallback func(title, body string)
	shown    map[string]bool // by banner id
}

func (b *board) follow(ctx context.Context, wanted <-chan []notice) {
	if b.center != nil {
		defer b.center.Close()
	}
	defer b.show(ctx, nil)
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case notices := <-wanted:
			b.show(ctx, notices)
		}
	}
}

func (b *board) show(ctx context.Context, notices []notice) {
	standing := map[string]bool{}
	for _, n := range notices {
		id := n.bannerID()
		if standing[id] = true; b.shown[id] {
			continue
		}
		if b.center == nil {
			b.fallback("Kaiwu", n.generic)
		} else if err := b.center.Show(ctx, banners.Banner{ID: id, Title: n.title, Body: n.body}); err != nil {
			slog.Warn("a notification could not be shown", "error", err)
		}
	}
	for id := range b.shown {
		if !standing[id] && b.center != nil {
			_ = b.center.Withdraw(id) // one that stays only opens its session
		}
	}
	b.shown = standing
}

// bannerID says where a click leads, so that a later run of the app can follow it too.
func (n notice) bannerID() string {
	return url.Values{"key": {n.key}, "session": {n.open.Session}, "request": {n.open.Request}}.Encode()
}

// clicked only ever shows something: a banner answers no request.
func (b *board) clicked(id string) {
	if named, _ := url.ParseQuery(id); named.Get("session") != "" {
		b.act(Action{Verb: Show, Session: named.Get("session"), Request: named.Get("request")})
	} else { // the heading of a group of notifications has no id
		b.act(Action{Verb: OpenWindow})
	}
}
