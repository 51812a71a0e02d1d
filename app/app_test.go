package app

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"kaiwu/app/ui"
	"kaiwu/app/uitest"
	"kaiwu/engine/api"
	"kaiwu/engine/client"
	"kaiwu/internal/testing/claudetest"
)

func TestMain(m *testing.M) { claudetest.Main(m) }

// seat is a user at the app, on a real engine.
type seat struct {
	*uitest.User
	app            *App
	desktop        *uitest.Desktop
	world          *claudetest.World
	settingsOpened int
}

func sitDown(t testing.TB, world *claudetest.World) *seat {
	world.Kaiwu("config", "set", "language", "en") // which also starts the engine
	s := &seat{User: uitest.New(t), world: world}
	s.desktop = s.Desktop()
	s.app = Start(Config{Fyne: s.desktop, OnClosed: func() {}, Client: &client.Client{Home: world.KaiwuHome()}, Environment: world.Env(), Do: s.Do, OnChanged: func(Status) {}, OnSettings: func() { s.settingsOpened++ }})
	t.Cleanup(s.app.Close)
	s.desktop.OnForeground = s.app.Refresh
	s.app.Show()
	s.Await("the window", func() bool { return s.desktop.Focused() != nil })
	return s
}

// place returns the active place of the window that the user last turned to.
func (s *seat) place() *place { return s.app.windows.used.sides.active }

func (s *seat) send(text string) {
	s.Type(text)
	s.Press(fyne.KeyReturn)
}

// awaitCard waits for words on a card, and then for the moment in which the card ignores clicks to pass.
func (s *seat) awaitCard(words string) {
	s.See(words)
	s.Await("the card to settle", s.place().dock.Settled)
}

func (s *seat) clickCard(label string) {
	s.awaitCard(label)
	s.Click(label)
}

func TestNewSessionNamesABadFolderAndKeepsWhatWasTyped(t *testing.T) {
	s := sitDown(t, claudetest.NewWorld(t))
	s.Click("New session")
	s.Field().SetValue(filepath.Join(s.world.Root, "proj"))
	s.See("project")
	s.Window.Canvas().FocusNext()
	s.send("第一条")
	s.Await("the error", func() bool { return strings.Count(strings.ReplaceAll(s.Text(), "\n", ""), s.world.Root) == 2 })

	s.Click("project")
	s.Click("Start")
	s.See("ECHO 第一条")
	s.world.Expect("第一条")
}

func TestClearComposerLetsTheMessageThroughAndTheDraftComesBack(t *testing.T) {
	world := claudetest.NewWorld(t)
	human := world.Start().Attach()
	s := sitDown(t, world)
	s.See("Claude is ready")
	human.Type("half a thought")
	human.See("half a thought")

	s.send("from the app")
	s.See("Terminal draft is blocking delivery")
	s.clickCard("Clear composer")
	s.See("half a thought", "keeps a copy")
	world.ExpectNothing()
	s.Click("Clear composer")
	s.See("ECHO from the app", "Idle")
	world.Expect("from the app")
	human.SeeNo("half a thought")

	s.clickCard("Restore draft")
	human.See("half a thought")
}

func TestTheAppOutlivesTheEngineWithTheUsersText(t *testing.T) {
	world := claudetest.NewWorld(t)
	world.Start().Ask("before")
	s := sitDown(t, world)
	s.See("ECHO before")
	s.Type("typed meanwhile")

	world.Check(world.Engine().Kill())
	s.Await("the app to notice", func() bool { return s.app.engine.Offline != nil })
	s.See("Reconnecting")
	s.SeeNo("idle")
	s.Press(fyne.KeyReturn) // this client starts no engine
	s.Await("the text to come back", func() bool { return s.Field().Value() == "typed meanwhile" })

	world.Engine()
	s.See("idle")
	s.Press(fyne.KeyReturn)
	s.See("ECHO before", "ECHO typed meanwhile")
	world.Expect("typed meanwhile")
}

func TestDraftsSurviveARestartAndAChangeOfLanguage(t *testing.T) {
	world := claudetest.NewWorld(t)
	world.Start()
	s := sitDown(t, world)
	s.Type("未发送")
	s.app.Close()

	s = sitDown(t, world)
	world.Kaiwu("config", "set", "language", "zh-CN")
	s.app.Show()
	s.See("新建会话", "未发送")
	if !slices.Equal(s.app.memory.folders(), []string{world.Project}) {
		t.Errorf("recent folders: %v", s.app.memory.folders())
	}
}

func TestAMessageOnItsWayWhenTheAppQuitsIsADraftAgain(t *testing.T) {
	world := withSDK(t)
	world.WriteFile(world.Path("attached.txt"), "a")
	world.Start()
	s, engine := sitDown(t, world), world.Engine()
	s.See("Claude is ready")
	s.place().main.composer.Attach(world.Path("attached.txt"))
	world.Check(engine.Suspend())
	s.send("在路上")
	s.Type("and more")
	s.app.Close()
	world.Check(engine.Kill())
	world.Eventually("the engine to be gone", func() bool {
		_, err := api.List.Call(t.Context(), &client.Client{Home: world.KaiwuHome()}, api.None{})
		return api.EngineNotRunning.Is(err)
	})

	s = sitDown(t, world)
	if s.See("attached.txt"); s.Field().Value() != "在路上\nand more" {
		t.Errorf("the composer holds %q", s.Field().Value())
	}
	world.ExpectNothing()
}

func TestTypingNeverMovesToAnotherSession(t *testing.T) {
	world := withSDK(t)
	first := world.Start()
	s := sitDown(t, world)
	s.See("Claude is ready")
	started := false
	s.app.Lifecycle.StartSession(api.NewSession{Dir: world.Project}, func(err error) { started = err == nil })
	s.Type("begun")
	s.Await("the second session", func() bool { return started })
	if s.Type(" here"); s.app.memory.Draft(first.ID) != "begun here" {
		t.Fatalf("after a late start the drafts are %q", s.app.memory.kept.Drafts)
	}

	first.Do("rm")
	s.Await("the session to go", func() bool { return len(s.app.engine.Sessions) == 1 })
	if s.Type("the rest"); len(s.app.memory.kept.Drafts) > 0 {
		t.Fatalf("after a removal the drafts are %q", s.app.memory.kept.Drafts)
	}
	s.See("This session was removed")
	s.use(fyne.KeyRightBracket)
	s.send("on purpose")
	world.Expect("on purpose")
}

func TestARunOnAnotherBackendStartsOnceTheUserAgrees(t *testing.T) {
	world := claudetest.NewWorld(t)
	session := world.Start()
	world.Kaiwu("engine", "stop") // the next one does not know the session's environment
	world.Setenv("ANTHROPIC_AUTH_TOKEN", "another-made-up-token")
	s := sitDown(t, world)
	s.See("idle")
	s.Use(ui.Keys{Key: fyne.KeyN, Shift: true})
	s.Click("Plan")
	s.send("the task")
	s.See("Restart the session on your present backend?")
	world.ExpectNothing()
	s.Click("Restart and start the run")
	s.See("plan run · done")
	world.Expect("the task")
	session.Idle()
}

func TestASessionIsRenamedStoppedResumedAndRemoved(t *testing.T) {
	world := claudetest.NewWorld(t)
	session := world.Start()
	session.Ask("remember this")
	s := sitDown(t, world)
	fromMenu := func(label string) {
		s.Click("More")
		s.Click(label)
	}
	fromMenu("Rename…")
	s.send("接口")
	s.See("接口", "idle")
	fromMenu("Stop")
	s.See("stopped")

	s.app.engine.shell.own = append(world.Env(), "ANTHROPIC_AUTH_TOKEN=another-made-up-token")
	s.clickCard("Resume")
	s.See("another backend")
	if state := session.Show().State; state != api.Stopped {
		t.Fatalf("the session is %s before the user agreed", state)
	}
	s.Click("Resume anyway")
	s.See("idle", "ECHO remember this")

	fromMenu("Remove…")
	s.Click("Remove")
	s.See("One Claude, here and in your terminal")
	if left := world.Sessions(); len(left) > 0 {
		t.Errorf("still listed: %v", left)
	}
}

func TestAReasonReachesClaudeAndTypingGoesOnInTheComposer(t *testing.T) {
	world := claudetest.NewWorld(t)
	session := world.Start()
	s := sitDown(t, world)
	session.Begin(claudetest.Bash("touch unwanted"))
	s.clickCard("Deny with a reason…")
	s.Type("先跑测试")
	s.Press(fyne.KeyReturn)
	s.See("DONE")
	s.SeeNo("Allow Bash?")
	session.AwaitLog("the reason in the tool's result", func(log []api.Entry) bool {
		return slices.ContainsFunc(log, func(entry api.Entry) bool { return strings.Contains(entry.Tool.Result, "先跑测试") })
	})
	if world.Exists("unwanted") {
		t.Error("the command ran")
	}
	s.send("next")
	s.See("ECHO next")
	world.Expect("next")
}
