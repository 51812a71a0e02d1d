package app

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"kaiwu/app/theme"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

func withRepository(t testing.TB) *claudetest.World {
	world := withSDK(t)
	world.WriteFile(world.Path("notes"), "first\nsecond\n")
	for _, args := range []string{"init", "add .", "-c user.name=t -c user.email=t@example.com commit -m start"} {
		world.Run("", "git", strings.Fields(args)...).OK()
	}
	return world
}

func (s *seat) expectPromptWith(t *testing.T, parts ...string) {
	t.Helper()
	got := s.world.Take(1)[0]
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("the model got %q, without %q", got, part)
		}
	}
}

func TestPastedPickedAndDroppedFilesReachClaude(t *testing.T) {
	world := withSDK(t)
	world.WriteFile(world.Path("picked.txt"), "a")
	session := world.Start()
	s := sitDown(t, world)
	s.app.pasted.clipboard = func() ([]byte, error) { return icons.Logo.PNG(64), nil }
	s.Window.Canvas().Unfocus() // as a click on the conversation does
	s.Window.Canvas().(fyne.Shortcutable).TypedShortcut(&fyne.ShortcutPaste{Clipboard: s.App.Clipboard()})
	s.Await("the thumbnail", func() bool { return len(s.Images()) > 0 })
	s.use(fyne.KeyU)
	s.See("picked.txt")
	s.Click("picked.txt")
	s.desktop.Focused().Drop(fyne.Position{}, world.Path("50% 掉落.txt"))
	s.send("look")
	s.See("Cannot attach", "picked.txt")

	world.WriteFile(world.Path("50% 掉落.txt"), "b")
	s.Press(fyne.KeyReturn)
	s.expectPromptWith(t, "look", "picked.txt", "掉落.txt")
	if images := world.LastPrompt().Images; images != 1 {
		t.Errorf("the model got %d images", images)
	}
	s.See("ECHO")
	s.Await("the thumbnail in the conversation, and the pasted file to go", func() bool {
		left, _ := os.ReadDir(s.app.pasted.dir)
		return len(left) == 0 && len(s.Images()) > 0
	})

	session.Do("stop")
	s.See("stopped")
	world.WriteFile(world.Path("waiting.txt"), "c")
	s.place().main.composer.Attach(world.Path("waiting.txt"))
	s.Press(fyne.KeyReturn)
	s.See("Discard", "waiting.txt")
}

func TestCommentsAndFindingsGoWithAMessageAndLeadBackToTheirLine(t *testing.T) {
	world := withRepository(t)
	world.WriteFile(world.Path("notes"), "first\nchanged\nthird\n")
	session := world.Start()
	s := sitDown(t, world)
	s.use(fyne.KeyD)
	s.See("Not staged")
	s.Click("notes")
	s.See("changed")
	s.Click("changed")
	s.send("为什么")
	s.See("1 review comment", "Discard")
	s.Click("Discard")
	s.SeeNo("review comment")
	s.Click("changed")
	s.send("为何")
	s.See("Edit")
	s.Click("Edit")
	s.Field().SetValue("为什么")
	s.Click("Save")
	s.SeeNo("为何")

	const findings = `@tool StructuredOutput {"summary":"two","findings":[{"file":"notes","line":1,"severity":"high","message":"dull"},{"file":"notes","line":3,"severity":"low","message":"late"}]}`
	_, err := api.StartRun.Call(t.Context(), world.Client(), api.NewRun{Ref: session.Ref(), Kind: api.ReviewRun, Task: findings})
	world.Check(err)
	s.See("Add all as comments")
	world.Take(1)
	s.ClickAt(fyne.NewPos(s.Window.Canvas().Size().Width-theme.Margin, s.Find("notes:1").Y)) // its +
	s.See("1 finding", "2 review comments")
	s.Click("Add all as comments")
	s.See("3 review comments")
	s.send("@say noted")
	s.expectPromptWith(t, "notes:2", "为什么", "notes:1", "dull", "notes:3", "late")
	s.SeeNo("Draft comments")
	s.See("idle", "3 review comments\nnotes:2")
	s.Click("changed")
	s.Await("the marked line", func() bool { return s.Tinted(theme.Found) == 1 })

	s.app.Close()
	s = sitDown(t, world)
	if s.See("Not staged"); s.Sees("Add all as comments") {
		t.Error("findings that were sent are offered again")
	}
}

func TestChangesFollowToolCallsAndTheUsersOwnEdits(t *testing.T) {
	world := withRepository(t)
	world.User.ClaudeSettings(`{"permissions":{"allow":["Bash"]}}`)
	session := world.Start()
	s := sitDown(t, world)
	s.use(fyne.KeyD)
	s.See("Nothing has changed")
	world.WriteFile(world.Path("by-hand"), "a")
	s.app.Refresh()
	s.See("by-hand")

	s.Click("by-hand") // its diff hides the conversation, which names the next file too
	session.Work("begun", claudetest.Bash("touch by-lead"), claudetest.Bash("sh -c 'until test -e enough; do sleep 0.1; done'"))
	s.See("Back", "Working")
	world.Model.Open("begun")
	s.See("by-lead") // in the middle of the turn
	world.WriteFile(world.Path("enough"), "")
	session.Idle()
}

func TestAConversationIsFoundExportedAndResumed(t *testing.T) {
	world := withSDK(t)
	session := world.Start()
	session.Ask("修复登录页面")
	conversation := session.Show().ClaudeSession
	session.Do("rm")
	s := sitDown(t, world)
	s.Click("History")
	s.See("project")
	s.Type(`"nothing* OR`)
	s.See("No conversation has that")
	s.Field().SetValue("登录")
	s.See("ECHO")
	s.Press(fyne.KeyReturn)
	s.Await("the marked word", func() bool { return s.Tinted(theme.FoundNow) > 0 })

	taken, path := filepath.Join(world.Root, "taken.md"), filepath.Join(world.Root, "out.md")
	world.WriteFile(taken, "mine")
	s.Click("Export…")
	s.Field().SetValue(taken)
	s.Click("Save")
	s.See("exists")
	s.Field().SetValue(path)
	s.Click("Save")
	s.See("Saved as")
	if got := world.ReadFile(path); !strings.Contains(got, "ECHO 修复登录页面") || world.ReadFile(taken) != "mine" {
		t.Errorf("exported %q", got)
	}

	s.Click(s.Screen.Say("resume_under"))
	s.Click("Resume: " + s.Screen.Say("runtime.sdk"))
	s.See("idle", "ECHO 修复登录页面")
	if resumed := world.Sessions()[0]; resumed.ClaudeSession != conversation || resumed.Runtime != api.SDK {
		t.Errorf("resumed as %+v", resumed)
	}
}

func TestConversationsOfPlainClaudeAreResumedAlsoInAnotherFolder(t *testing.T) {
	world := claudetest.NewWorld(t)
	gone := world.Folder("gone")
	for dir, prompt := range map[string]string{world.Project: "still here", gone: "moved away"} {
		world.Run(prompt, "sh", "-c", `cd "$0" && exec claude -p`, dir).OK()
		world.Expect(prompt)
	}
	world.Check(os.Remove(gone))
	s := sitDown(t, world)
	resume := func(title string, runtime api.Runtime) {
		s.Click("History")
		s.See(title)
		s.Click(title)
		s.See("ECHO " + title)
		s.Click(s.Screen.Say("resume_under"))
		s.Click("Resume: " + s.Screen.Say("runtime."+string(runtime)))
	}
	goOn := func(title string, runtime api.Runtime) {
		s.SeeNo("Export…")
		s.See("ECHO " + title)
		s.send("and on")
		s.See("ECHO and on")
		world.Expect("and on")
		if now, _ := s.app.engine.Session(s.place().session); now.Runtime != runtime || now.Dir != world.Project {
			t.Errorf("resumed as %+v", now)
		}
	}
	resume("still here", api.Legacy)
	goOn("still here", api.Legacy)

	resume("moved away", api.Terminal)
	s.See("is gone")
	s.Field().SetValue(world.Project)
	s.Click("Resume")
	goOn("moved away", api.Terminal)
}

func TestAWorktreeWithUnsavedWorkGoesOnlyWhenTheUserSaysSo(t *testing.T) {
	world := withRepository(t)
	world.Kaiwu("config", "set", "claude.unified_terminal", "false")
	s := sitDown(t, world)
	removeWithWork := func(fate string) (unsaved string) {
		s.use(fyne.KeyN)
		s.Field().SetValue(world.Project)
		s.Click(s.Screen.Say("use_worktree"))
		s.Click("Start")
		s.See("Claude is ready") // a worktree shares its repository's trust
		unsaved = filepath.Join(world.Sessions()[0].Worktree.Path, "unsaved")
		world.WriteFile(unsaved, "work")
		s.Click("More")
		s.Click("Remove…")
		s.Click("Remove")
		s.See("What should become of the worktree?", "Only the session is removed")
		world.ReadFile(unsaved)
		s.Click(fate)
		s.Click("Remove")
		s.See("One Claude, here")
		return unsaved
	}
	kept, deleted := removeWithWork("Keep it"), removeWithWork("Delete it")
	if _, err := os.Stat(deleted); !os.IsNotExist(err) || world.ReadFile(kept) != "work" {
		t.Errorf("the deleted worktree's file: %v", err)
	}
	if branches := world.Run("", "git", "branch").OK(); strings.Count(branches, "kaiwu/") != 1 {
		t.Errorf("the branches are %q", branches)
	}
}

// BenchmarkLongDiff runs from the click on a file of 50,000 new lines until the first are laid out.
func BenchmarkLongDiff(b *testing.B) {
	world := withRepository(b)
	world.WriteFile(world.Path("long.go"), strings.Repeat("var answer = compute(42, \"words\") // why\n", 50_000))
	world.Start()
	s := sitDown(b, world)
	s.use(fyne.KeyD)
	s.See("long.go")
	for b.Loop() {
		s.Click("long.go")
		s.See("compute")
		s.Click("Back")
	}
}
