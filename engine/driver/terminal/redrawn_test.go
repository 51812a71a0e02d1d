package terminal

import (
	"slices"
	"testing"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/driver"
)

// A stashed draft comes back with no key of the user's, so the lack of one proves nothing.
func TestWhatMayBeGhostTextIsProbedOnceAndNeverWrittenOver(t *testing.T) {
	playReady(t, func(r *replay) {
		r.redrawn = true
		r.show("draft-cursor-home")
		equal(r, "the obstacle before the probe", r.now.Obstacle, "")
		r.react = func(keys string) string {
			if r.before = ""; keys == prompt.Paste(probe) {
				r.before = probe
			}
			return "draft-cursor-home"
		}
		for range 2 {
			equal(r, "the error", r.deliver("a message"), driver.ErrNotNow)
			r.pass(time.Minute)
			equal(r, "the obstacle", r.now.Obstacle, api.ForDraft)
			equal(r, "the draft", *r.now.Draft, api.Draft{Text: "hello world"})
		}
		if want := []string{prompt.Paste(probe), "\x1b[104;6u"}; !slices.Equal(r.written, want) {
			r.Fatalf("wrote %q, want %q", r.written, want)
		}
	})
}
