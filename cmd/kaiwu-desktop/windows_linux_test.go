package main

import (
	"image"
	"testing"

	"kaiwu/engine/api"
)

func TestKeysFollowTheSideAndTheWindowInFront(t *testing.T) {
	s := newScreen(t)
	s.Runtime = api.SDK
	second, first := s.Start("--name", "second"), s.Start("--name", "first")
	ended := s.Background(install(s))
	s.awaitFront("--name", "^Kaiwu$")
	draft := func(session, text string) { s.awaitSaved(`"` + session + `":"` + text + `"`) }
	s.xdotool("type", "a")
	s.xdotool("key", "ctrl+shift+s", "Return")
	s.xdotool("type", "b")
	draft(second.ID, "b")
	s.click(image.Pt(500, 400)) // the left conversation
	s.xdotool("type", "a")
	draft(first.ID, "aa")

	s.xdotool("key", "ctrl+shift+p")
	s.awaitFront("--name", "^first$")
	s.xdotool("type", "a")
	draft(first.ID, "aaa")

	t.Log("a reply counts as read once its window is in front")
	second.Ask("behind")
	s.awaitSaved(`"` + second.ID + `":1`)
	s.xdotool("search", "--name", "^Kaiwu$", "windowactivate")
	s.awaitSaved(`"` + second.ID + `":0`)
	s.xdotool("type", "b")
	draft(second.ID, "bb")

	t.Log("with no tray, the app ends with its last window")
	s.xdotool("key", "alt+F4")
	s.awaitFront("--name", "^first$")
	s.xdotool("key", "ctrl+shift+p")
	s.awaitFront("--name", "^Kaiwu$")
	s.xdotool("type", "a")
	draft(first.ID, "aaaa")
	s.xdotool("key", "alt+F4")
	s.awaitEnd(ended)
}
