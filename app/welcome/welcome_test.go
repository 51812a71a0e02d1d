package welcome

import (
	"os"
	"path/filepath"
	"testing"

	"fyne.io/fyne/v2"

	"kaiwu/app/settings"
	"kaiwu/app/uitest"
	"kaiwu/engine/api"
	"kaiwu/engine/client"
	"kaiwu/internal/testing/claudetest"
)

func TestMain(m *testing.M) { claudetest.Main(m) }

func TestFirstRunWaitsForClaudeAndStartsWithTheRuntimeThatWasChosen(t *testing.T) {
	world, user := claudetest.NewWorld(t), uitest.New(t)
	claude, aside := filepath.Join(world.Bin, "claude"), filepath.Join(world.Home, ".local", "bin", "claude")
	world.Check(os.MkdirAll(filepath.Dir(aside), 0o700))
	world.Kaiwu("config", "set", "language", "en")
	world.Kaiwu("config", "set", api.KeyPath, aside)
	engine := &client.Client{Home: world.KaiwuHome()}
	link, done := settings.NewLink(t.Context(), engine, world.Env(), user.Do), false
	go engine.Mirror(t.Context(), func(now client.State) { user.Do(func() { link.Learn(now) }) })
	user.Await("the settings", func() bool { return link.Preferences.Settings != nil })
	screen := Show(Config{
		Fyne: user.App, Link: link, OnDone: func() { done = true },
		Start: func(wanted api.NewSession, done func(error)) {
			wanted.Env = world.Env()
			_, err := api.New.Call(t.Context(), world.Client(), wanted)
			done(err)
		},
	})
	user.Window = screen.Frame
	user.Window.Resize(fyne.NewSize(640, 1000))

	user.See("Claude Code cannot be used")
	folder := user.Field()
	folder.SetValue("/missing")
	world.Check(os.Rename(claude, aside))
	user.Click("Check again")
	user.See(", logged in")
	user.ClickAt(fyne.NewPos(560, user.Find("Use unified terminal runtime (recommended)").Y+8))
	user.Await("the screen to be ready", func() bool { return screen.hosts != nil })
	user.Click("Start session")
	user.See(user.Screen.Explain(api.FolderMissing.With(api.Args{Path: "/missing"})))

	folder.SetValue(world.Project)
	user.Click("Start session")
	user.Await("the screen to close", func() bool { return done })
	if sessions := world.Sessions(); len(sessions) != 1 || sessions[0].Runtime != api.SDK || sessions[0].Dir != world.Project {
		t.Errorf("the sessions are %+v", sessions)
	}
}
