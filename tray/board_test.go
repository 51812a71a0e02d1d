package tray

import (
	"context"
	"slices"
	"testing"

	"kaiwu/tray/banners"
)

// listCenter holds the banners that would be on the screen.
type listCenter struct {
	shown  []banners.Banner
	closed bool
}

func (c *listCenter) Close() { c.closed = true }

func (c *listCenter) Show(_ context.Context, banner banners.Banner) error {
	c.shown = append(c.shown, banner)
	return nil
}

func (c *listCenter) Withdraw(id string) error {
	c.shown = slices.DeleteFunc(c.shown, func(banner banners.Banner) bool { return banner.ID == id })
	return nil
}

var (
	needsYou  = notice{key: "a/q&1", title: "api needs you", body: "Bash “$(date)”", generic: "A session needs you.", open: Action{Verb: Show, Session: "a", Request: "q&1"}}
	turnEnded = notice{key: "b/finished", title: "web has finished", generic: "A session has finished.", open: Action{Verb: Show, Session: "b"}}
)

func TestABannerIsShownOnceAndWithdrawnWithItsCauseOrTheApp(t *testing.T) {
	center := &listCenter{}
	b := &board{center: center}
	b.show(t.Context(), []notice{needsYou})
	b.show(t.Context(), []notice{needsYou, turnEnded})
	if len(center.shown) != 2 || center.shown[0].Title != needsYou.title || center.shown[0].Body != needsYou.body {
		t.Fatalf("shown: %v", center.shown)
	}
	if b.show(t.Context(), []notice{turnEnded}); len(center.shown) != 1 || center.shown[0].Title != turnEnded.title {
		t.Fatalf("after the answer: %v", center.shown)
	}
	ended, end := context.WithCancel(t.Context())
	end()
	if b.follow(ended, nil); len(center.shown) != 0 || !center.closed {
		t.Errorf("after quitting: %+v", center)
	}
}

func TestAClickOnABannerShowsItsSessionEvenInALaterRun(t *testing.T) {
	for id, want := range map[string]Action{needsYou.bannerID(): needsYou.open, turnEnded.bannerID(): turnEnded.open, "": {Verb: OpenWindow}, "fyne-notify-1": {Verb: OpenWindow}} {
		var got Action
		if (&board{act: func(action Action) { got = action }}).clicked(id); got != want {
			t.Errorf("a click on %q did %+v", id, got)
		}
	}
}

func TestTheFallbackGetsNoTextFromASession(t *testing.T) {
	var sent []string
	b := &board{fallback: func(title, body string) { sent = append(sent, title, body) }}
	b.show(t.Context(), []notice{needsYou})
	b.show(t.Context(), []notice{needsYou})
	if b.show(t.Context(), nil); !slices.Equal(sent, []string{"Kaiwu", needsYou.generic}) {
		t.Errorf("sent: %q", sent)
	}
}
