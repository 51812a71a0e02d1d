package app

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"fyne.io/fyne/v2"

	"kaiwu/app/theme"
	"kaiwu/app/uitest"
	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

// expectDrafts says what each session's composer holds. The others must be empty.
func (s *seat) expectDrafts(t *testing.T, want map[*claudetest.Session]string) {
	t.Helper()
	byID := map[string]string{}
	for session, draft := range want {
		byID[session.ID] = draft
	}
	if got := s.app.memory.kept.Drafts; !maps.Equal(got, byID) {
		t.Fatalf("the drafts are %q, want %q", got, byID)
	}
}

type drafts = map[*claudetest.Session]string

func (s *seat) expectInFront(t *testing.T, sessions ...*claudetest.Session) {
	t.Helper()
	if got := s.app.InFront(); !slices.EqualFunc(got, sessions, func(id string, session *claudetest.Session) bool { return id == session.ID }) {
		t.Fatalf("%d sessions are in front, and not those expected: %q", len(got), got)
	}
}

// run picks a session or a command in the switcher.
func (s *seat) run(words string) {
	s.use(fyne.KeyK)
	s.send(words)
}

func (s *seat) openBeside(name string) {
	s.Use(besideKeys)
	s.send(name)
}

// awaitWindow waits until the window with this title has the focus.
func (s *seat) awaitWindow(title string) *uitest.Window {
	s.Await("the window "+title, func() bool { return s.desktop.Focused() != nil && s.desktop.Focused().Title() == title })
	return s.desktop.Focused()
}

// pause is a break in the typing, after which the user is no longer in the middle of a sentence.
func (s *seat) pause() { s.app.windows.typed = s.app.windows.typed.Add(-typistsPause) }

func TestTwoSessionsSideBySideEachKeepTheirTyping(t *testing.T) {
	world := withSDK(t)
	third, right, left := world.Start("--name", "third"), world.Start("--name", "right"), world.Start("--name", "left")
	s := sitDown(t, world)
	s.Window.Resize(fyne.NewSize(1400, 800))
	s.Type("l")
	s.openBeside("right")
	s.Type("r")
	s.Use(otherSideKeys)
	s.Type("l")
	s.expectDrafts(t, drafts{left: "ll", right: "r"})
	s.expectInFront(t, left, right)
	if s.Outlined(theme.Accent) != 1 || s.Tinted(theme.AccentWash) != 1 {
		t.Error("not just one side is marked")
	}

	t.Log("a request arrives on the other side, and is answered with the mouse")
	right.Begin(claudetest.Bash("touch allowed"))
	s.See("Allow Bash?")
	s.Type("l")
	s.Await("the card to settle", s.app.windows.main.sides.other().dock.Settled)
	s.Click(s.Screen.Words.Text("option." + api.Allow))
	s.See("DONE")
	s.Await("the turn to end", func() bool { now, _ := s.app.engine.Session(right.ID); return now.State == api.Idle })
	s.Type("l")
	s.expectDrafts(t, drafts{left: "llll", right: "r"})
	if unread := s.app.memory.unread(right.ID); unread != 0 {
		t.Errorf("%d replies on show count as unread", unread)
	}

	t.Log("the focus falls off a button on the right")
	s.Use(otherSideKeys)
	right.Begin(claudetest.Bash("touch second"))
	s.awaitCard("Allow Bash?")
	s.use(fyne.KeyR)
	right.Answer(right.Request(api.PermissionRequest), api.Deny)
	s.SeeNo("Allow Bash?")
	s.Field().TypedRune('r')
	s.expectDrafts(t, drafts{left: "llll", right: "rr"})

	t.Log("a click on a conversation, and a drop, choose that side")
	s.ClickAt(fyne.NewPos(sidebarWidth+10, 200))
	s.Type("l")
	world.WriteFile(world.Path("dropped.txt"), "a")
	s.desktop.Focused().Drop(fyne.NewPos(1300, 300), world.Path("dropped.txt"))
	s.Type("r")
	s.expectDrafts(t, drafts{left: "lllll", right: "rrr"})
	if len(s.app.memory.Attached(right.ID)) != 1 || len(s.app.memory.Attached(left.ID)) != 0 {
		t.Errorf("attached: %q", s.app.memory.kept.Attached)
	}

	t.Log("a session has one place, and the list passes over the other side's")
	s.run("left")
	s.expectInFront(t, left, right)
	s.use(fyne.KeyRightBracket)
	s.expectInFront(t, third, right)
	s.use(fyne.KeyRightBracket)
	s.Use(otherSideKeys)

	t.Log("the tray turns to the other side while a dialog is open")
	s.Use(otherSideKeys)
	s.use(fyne.KeyN)
	s.pause()
	s.app.ShowSession(right.ID, "")
	s.Click("Cancel")
	if !s.app.windows.main.sides.placeOf(right.ID).main.composer.Focused() {
		t.Error("the marked side does not have the keyboard")
	}

	t.Log("the keyboard stays on the right through a change of language and a restart")
	world.Kaiwu("config", "set", "language", "zh-CN")
	s.See("新建会话")
	s.Type("r")
	s.app.Close()
	s = sitDown(t, world)
	s.Type("r")
	s.expectInFront(t, left, right)
	s.expectDrafts(t, drafts{left: "lllll", right: "rrrrr"})

	t.Log("the session with the keyboard is removed from elsewhere")
	right.Do("rm")
	s.See("This session was removed")
	s.send("the rest")
	s.expectDrafts(t, drafts{left: "lllll"})
	s.Click("Close this side")
	s.Type("l")
	s.expectDrafts(t, drafts{left: "llllll"})

	t.Log("removing one of two by hand leaves the other")
	s.openBeside("third")
	s.run("Remove")
	s.Click("Remove")
	s.Await("one side", func() bool { return len(s.app.InFront()) == 1 && s.Window.Canvas().Overlays().Top() == nil })
	s.Field().TypedRune('l')
	s.expectDrafts(t, drafts{left: "lllllll"})
}

func TestANotificationTakesTheKeyboardOnlyBetweenSentences(t *testing.T) {
	world := withSDK(t)
	other, mine := world.Start("--name", "other"), world.Start("--name", "mine")
	s := sitDown(t, world)
	s.Type("in the ")
	s.app.ShowSession(other.ID, "")
	s.Type("middle")
	s.expectInFront(t, mine, other)
	s.expectDrafts(t, drafts{mine: "in the middle"})

	s.Use(besideKeys)
	s.expectInFront(t, mine)
	s.pause()
	s.app.ShowSession(other.ID, "")
	s.Type("on purpose")
	s.expectInFront(t, other)
	s.expectDrafts(t, drafts{mine: "in the middle", other: "on purpose"})
}

func TestASessionMovesToItsOwnWindowAndBack(t *testing.T) {
	world := withSDK(t)
	stays, moves := world.Start("--name", "stays"), world.Start("--name", "moves")
	s := sitDown(t, world)
	main := s.desktop.Focused()
	s.Type("m")
	s.Use(ownWindowKeys)
	s.Type("before the new window has the focus")
	s.See("moves is in its own window")
	own := s.awaitWindow("moves")
	s.Type("m")
	s.expectDrafts(t, drafts{moves: "mm"})
	s.expectInFront(t, moves)

	t.Log("only the window in front counts as seen")
	s.run("stays")
	s.awaitWindow("Kaiwu")
	s.expectInFront(t, stays)
	moves.Ask("unseen")
	s.Await("an unread reply", func() bool { return s.app.memory.unread(moves.ID) == 1 })
	own.Canvas().Unfocus() // as a press of the mouse does
	s.desktop.SwitchTo(own)
	if s.expectInFront(t, moves); s.app.memory.unread(moves.ID) != 0 {
		t.Error("the reply is still unread")
	}
	s.desktop.SwitchTo(nil)
	s.app.Refresh() // as the settings window does
	s.expectInFront(t)

	t.Log("the list and the tray lead to its window, where its dialogs and errors are")
	s.desktop.SwitchTo(main)
	s.Click("moves")
	s.awaitWindow("moves")
	s.app.Report(api.NoTerminal.With(api.Args{Name: "moves"}))
	s.See("has no terminal")
	s.run("Rename")
	s.send("改名")
	s.awaitWindow("改名")
	s.desktop.SwitchTo(main)
	s.Type("s")
	s.app.ShowSession(moves.ID, "")
	stays.Ask("time passes")
	s.See("ECHO time passes")
	s.Type("s")
	s.expectDrafts(t, drafts{moves: "mm", stays: "ss"})
	s.pause()
	s.app.ShowSession(moves.ID, "")
	s.awaitWindow("改名")

	t.Log("it outlives the main window, and changes its language")
	if main.ClickClose(); !s.app.Open() {
		t.Error("the app counts as closed")
	}
	world.Kaiwu("config", "set", "language", "zh-CN")
	s.See("终端", "mm")
	s.Use(ownWindowKeys)
	s.awaitWindow("Kaiwu")
	s.Type("m")
	s.expectDrafts(t, drafts{moves: "mmm", stays: "ss"})
	if open := len(s.desktop.Windows()); open != 1 {
		t.Errorf("%d windows are open", open)
	}

	t.Log("one of two sides moves out by its menu, and is removed there")
	world.Kaiwu("config", "set", "language", "en")
	s.See("New session")
	s.openBeside("stays")
	s.Click("More")
	s.Click("Move to its own window")
	s.awaitWindow("stays")
	if s.app.windows.main.sides.split() {
		t.Error("its side is still there")
	}
	s.Window = main // a look at it, which does not bring it to the front
	if s.Outlined(theme.Accent) != 0 {
		t.Error("the composer in the window behind looks as if it had the keyboard")
	}
	if s.Window = s.desktop.Focused(); s.Outlined(theme.Accent) != 1 {
		t.Error("the composer in front is not marked")
	}
	stays.Do("rm")
	s.See("This session was removed")
	s.Type("the rest")
	s.expectDrafts(t, drafts{moves: "mmm"})
	if s.Click("Close"); len(s.desktop.Windows()) != 1 {
		t.Error("its window is still open")
	}
}

func TestRefusedTextFollowsItsSessionToAnotherWindow(t *testing.T) {
	world := withSDK(t)
	world.Start("--name", "moves")
	s := sitDown(t, world)
	s.place().main.composer.Attach(world.Path("missing.txt"))
	s.send("refused")
	s.Use(ownWindowKeys)
	s.awaitWindow("moves")
	s.See("Cannot attach")
	if got := s.Field().Value(); got != "refused" {
		t.Errorf("the composer holds %q", got)
	}
}

func TestTheStateOfTheReleasedVersionStillOpens(t *testing.T) {
	world := withSDK(t)
	chosen := world.Start()
	world.Start()
	world.WriteFile(filepath.Join(world.KaiwuHome().Data, "desktop-state.json"), `{"selected":"`+chosen.ID+`","drafts":{"`+chosen.ID+
		`":"kept"},"folders":{},"unread":{},"attached":{},"passed_on":{},"changes_open":true,"side_open":false}`)
	s := sitDown(t, world)
	s.expectInFront(t, chosen)
	if s.See("kept"); s.place().panel != changesPanel {
		t.Error("the Changes panel is closed")
	}
}
