package app

import (
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"kaiwu/app/ui"
	"kaiwu/app/uitest"
	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

func (s *seat) use(key fyne.KeyName) { s.Use(ui.Keys{Key: key}) }

func (s *seat) expectShown(session *claudetest.Session) {
	s.Await("the window to show "+session.ID, func() bool { return s.place().session == session.ID })
}

// withSDK returns a world whose sessions start quickly.
func withSDK(t testing.TB) *claudetest.World {
	world := claudetest.NewWorld(t)
	world.Runtime = api.SDK
	return world
}

func TestSessionsAreFoundCountedAndAnsweredFromTheKeyboard(t *testing.T) {
	world := withSDK(t)
	site, docs, newest := world.Start("--name", "网站"), world.Start("--name", "Docs"), world.Start("--name", "api")
	s := sitDown(t, world)
	s.Click("Search sessions")
	s.Type("doc")
	s.SeeNo("网站")
	s.Press(fyne.KeyReturn)
	s.expectShown(docs)

	site.Work("reply")
	s.See("Working")
	world.Model.Open("reply")
	s.See("\n1\n网站")
	newest.Begin(claudetest.Bash("touch allowed"))
	s.See("Needs you")
	s.Window.Resize(fyne.NewSize(900, 600))
	s.use(fyne.KeyB) // the panel takes the list's place
	s.Click("1 needs you")
	s.use(fyne.KeyB)
	s.awaitCard("Allow Bash?")
	s.use(fyne.KeyR)
	s.Window.Canvas().Focused().TypedRune('a') // a sentence that begins on Allow goes to the composer
	s.Type(" b")
	if got := s.Field().Value(); got != "a b" {
		t.Fatalf("the composer holds %q", got)
	}
	s.use(fyne.KeyR)
	s.Press(fyne.KeyReturn)
	s.Await("the command to run", func() bool { return world.Exists("allowed") })
	s.use(fyne.KeyJ)
	s.expectShown(site)
	s.SeeNo("\n1\n网站")

	s.use(fyne.KeyK)
	s.Type("nothing like it")
	s.See("Nothing matches")
	s.Field().SetValue("")
	s.send("DOCS")
	s.expectShown(docs)
	docs.Work("never")
	s.See("Working…")
	s.use(fyne.KeyPeriod)
	docs.Notice(api.NoticeInterrupted)
	s.use(fyne.KeyComma)
	if s.settingsOpened != 1 {
		t.Errorf("the settings were opened %d times", s.settingsOpened)
	}
}

func TestNewSessionTakesTheChosenControlsAndTheHeaderShowsWhatItUses(t *testing.T) {
	world := claudetest.NewWorld(t)
	world.Run("", "git", "init", "--initial-branch", "修复/retry").OK()
	world.WriteFile(world.Path("docs/说明.md"), "")
	world.WriteFile(world.Path(".claude/commands/ship.md"), "Ship it")
	s := sitDown(t, world)
	s.use(fyne.KeyN)
	s.Field().SetValue(world.Project)
	s.Click("Model: Claude's default")
	s.Click("Sonnet")
	s.Click("Mode: Claude's default")
	s.Click("Plan only")
	s.Click("Start")
	s.See("Claude is ready")
	s.Type("/shi")
	s.See("Ship it")
	s.Field().SetValue("")
	s.Type("read @说")
	s.See("说明.md")
	s.Press(fyne.KeyTab)
	s.Press(fyne.KeyReturn)
	s.Window.Resize(fyne.NewSize(1400, 800))
	s.See("ECHO", "修复/retry", "context 1%", "110 tokens")
	world.Expect("read @docs/说明.md ")
	if started := world.Sessions()[0]; started.Runtime != api.SDK || started.Mode != api.ModePlan {
		t.Errorf("started %+v", started)
	}
	s.See("sonnet")
}

func TestAUsageLimitIsAStateUntilTheNextReply(t *testing.T) {
	world := claudetest.NewWorld(t)
	world.Setenv("CLAUDE_CODE_MAX_RETRIES", "0")
	world.Start()
	s := sitDown(t, world)
	s.send("@fail 429")
	s.See("A usage limit stopped Claude", "Needs you")
	s.awaitCard("\nContinue\n")
	s.Click("Continue")
	s.See("ECHO Continue", "idle")
	world.Expect("@fail 429", "Continue")
	s.SeeNo("usage limit")
}

func TestFilesAreRewoundAndTheSessionMovesToATerminal(t *testing.T) {
	world := withSDK(t)
	world.Kaiwu("config", "set", api.KeyCheckpoints, "true")
	session := world.Start("--mode", string(api.ModeAcceptEdits))
	session.Ask(claudetest.Write(world.Path("made.txt"), "one\n"))
	s := sitDown(t, world)
	s.See("DONE")
	s.place().main.conversation.OnRewind(session.Entry(api.UserEntry, "made.txt"))
	s.See("Put files back?", filepath.Base(world.Project))
	if !world.Exists("made.txt") {
		t.Fatal("the file went before the user agreed")
	}
	s.Click("Put files back")
	s.Await("the file to go", func() bool { return !world.Exists("made.txt") && !s.Sees("Put files back?") })

	s.Click("More")
	s.Click("Restart under another runtime…")
	s.Click("Restart")
	s.See("Terminal", "DONE")
	session.Await("a terminal", func(now api.Session) bool { return now.Can.Attach })
}

func TestATeammateIsReachedFromItsToolCallAndTheMainViewKeepsItsChoice(t *testing.T) {
	world := claudetest.NewWorld(t)
	world.Kaiwu("config", "set", api.KeyAgentTeams, "true")
	session := world.Start()
	s := sitDown(t, world)
	s.send(`@tool Agent {"description":"helps","subagent_type":"general-purpose","name":"alpha","prompt":"first task"}`)
	s.See("Open alpha ›", "Send to: Lead")
	s.Click("Send to: Lead")
	s.Click("Broadcast (every teammate)")
	s.Type("for everyone")

	s.Click("Open alpha ›")
	s.See("ECHO", "Send to: alpha")
	s.send("只给你")
	s.Await("alpha's transcript", func() bool {
		return strings.Contains(s.Text(), "只给你") && s.Field().Value() == "" && len(session.Show().Pending) == 0
	})
	s.Press(fyne.KeyEscape)
	s.See("To: alpha\n只给你\nalpha  received", "Send to: Broadcast", "for everyone")
	if got := world.Take(3); !strings.Contains(got[1], "first task") || !strings.Contains(got[2], "只给你") {
		t.Errorf("the model got %q", got)
	}
}

func TestARunIsStartedMessagedAndStoppedAndItsResultReachesTheLead(t *testing.T) {
	world := withSDK(t)
	session := world.Start()
	s := sitDown(t, world)
	s.Use(ui.Keys{Key: fyne.KeyN, Shift: true})
	s.Click("Delegate")
	s.send("the errand")
	s.See("delegate run · idle")
	s.Click(session.Show().Agents[0].Name)
	s.send(claudetest.Bash("touch by-the-run"))
	s.clickCard(s.Screen.Words.Text("option." + api.Allow))
	s.See("DONE", "delegate run · idle")
	world.Expect("the errand", claudetest.Bash("touch by-the-run"))

	s.Type("too late")
	s.Click("Stop")
	s.See("can no longer take messages", "too late")
	s.Click("Send to lead")
	session.Entry(api.AssistantEntry, "DONE")
	if got := world.Take(1)[0]; !world.Exists("by-the-run") || !strings.Contains(got, "Its result:\nDONE") {
		t.Errorf("the lead got %q", got)
	}
}

func TestUsageIsWordedOnlyAsFarAsClaudeReportsIt(t *testing.T) {
	screen := uitest.New(t).Screen
	for usage, want := range map[api.Usage]string{
		{}: "",
		{ContextTokens: 68_000, InputTokens: 999_000, OutputTokens: 990}:                 "context 68k|1M tokens|",
		{ContextTokens: 68_000, ContextWindow: 200_000, CostUSD: 1.239}:                  "context 34%|$1.24|",
		{ContextTokens: 10, ContextWindow: 200_000, InputTokens: 12_340, CostUSD: 0.001}: "context 1%|12.3k tokens|<$0.01|",
	} {
		var got string
		for _, fact := range usageFacts(screen, usage) {
			got += fact.Text + "|"
		}
		if got != want {
			t.Errorf("%+v reads %q, want %q", usage, got, want)
		}
	}
}
