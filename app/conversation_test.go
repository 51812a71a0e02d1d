package app

import (
	"os"
	"path/filepath"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

func TestANewConversationIsOfferedWhenTheTranscriptIsGone(t *testing.T) {
	world := claudetest.NewWorld(t)
	world.Runtime = api.Legacy
	session := world.Start()
	deleteTranscripts := func() { world.Check(os.RemoveAll(filepath.Join(world.Home, ".claude", "projects"))) }
	session.Ask("the first words")
	session.Do("stop")
	deleteTranscripts()

	s := sitDown(t, world)
	s.clickCard("Resume")
	s.See("Begin a new conversation?")
	asked := s.Window.Canvas().Overlays().Top()
	s.app.Lifecycle.Resume(session.ID) // as from the tray, which the dialog does not cover
	s.Await("the question to be asked again", func() bool { return s.Window.Canvas().Overlays().Top() != asked })
	if open := len(s.Window.Canvas().Overlays().List()); open != 1 {
		t.Fatalf("%d dialogs are open", open)
	}
	s.Click("New conversation")
	s.See("Claude is ready")
	s.send("anew")
	s.See("ECHO anew", "Idle")
	world.Expect("anew")

	deleteTranscripts()
	session.Pending(session.Send("too late"), api.Undelivered)
	world.ExpectNothing()
	s.clickCard("New conversation")
	s.SeeNo("New conversation")
	s.send("once more")
	world.Expect("once more")
}
