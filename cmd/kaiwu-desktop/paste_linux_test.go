package main

import (
	"image"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

// copyAs has xclip hold the clipboard.
func (s *screen) copyAs(kind, content string) *exec.Cmd {
	xclip := s.Command(s.t.Context(), "xclip", "-quiet", "-selection", "clipboard", "-target", kind)
	xclip.Stdin = strings.NewReader(content)
	s.Background(xclip)
	s.Eventually("xclip to hold the clipboard", func() bool {
		return s.Run("", "xclip", "-out", "-selection", "clipboard", "-target", kind).Stdout == content
	})
	return xclip
}

func TestPastingKeepsItsPlaceAmongTheKeysAndSurvivesAnOwnerThatHangs(t *testing.T) {
	s := newScreen(t)
	s.Runtime = api.SDK
	session := s.Start()
	s.Background(install(s))
	s.awaitFront("--name", "^Kaiwu$")

	s.copyAs("UTF8_STRING", "中文")
	s.xdotool("key", "--delay", "0", "a", "ctrl+v", "b", "Return")
	s.Expect("a中文b")
	session.Idle()

	t.Log("the app pastes what it has copied itself")
	s.xdotool("key", "x", "y", "ctrl+a", "ctrl+x", "ctrl+v", "ctrl+v", "Return")
	s.Expect("xyxy")
	session.Idle()

	t.Log("an image reaches the model")
	owner := s.copyAs("image/png", string(icons.Logo.PNG(64)))
	s.xdotool("key", "ctrl+v")
	s.awaitSaved("pasted-")
	s.typeLine("look")
	if text, images := s.Take(1)[0], s.LastPrompt().Images; !strings.Contains(text, "look") || images != 1 {
		t.Errorf("the model got %q with %d images", text, images)
	}
	session.Idle()

	t.Log("an owner that hangs is reported, and the window goes on")
	s.Check(owner.Process.Signal(syscall.SIGSTOP))
	defer owner.Process.Signal(syscall.SIGCONT) //nolint:errcheck // it is ended next
	s.xdotool("key", "ctrl+v")
	s.awaitPatch(destructive, image.Point{})
	s.typeLine("still here")
	s.Expect("still here")
	session.Idle()
}
