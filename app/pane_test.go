package app

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"kaiwu/app/pane"
	"kaiwu/app/terminal"
	"kaiwu/internal/testing/claudetest"
)

// terminal returns the pane's terminal, which must have the keyboard.
func (s *seat) terminal(t *testing.T) *terminal.View {
	t.Helper()
	view, ok := s.Window.Canvas().Focused().(*terminal.View)
	if !ok {
		t.Fatalf("the keyboard is not in the pane; the window shows:\n%s", s.Text())
	}
	return view
}

func (s *seat) awaitIn(view *terminal.View, words string) {
	s.Await(words+" in the pane", func() bool { return strings.Contains(view.Text(), words) })
}

func TestThePaneIsTheSameClaudeAndIsAttachedOnlyWhileOnShow(t *testing.T) {
	world := claudetest.NewWorld(t)
	other := world.Start("--name", "other", "--runtime", "sdk")
	session := world.Start("--name", "mine")
	s := sitDown(t, world)
	s.Use(pane.ToggleKeys)
	view := s.terminal(t)
	s.awaitIn(view, "for shortcuts")
	s.Type("from the pane")
	s.awaitIn(view, "from the pane")
	s.Press(fyne.KeyReturn)
	s.See("ECHO from the pane")
	world.Expect("from the pane")

	s.Click("ECHO from the pane") // text that is selected there is copied with Ctrl+C, which Claude must not get
	s.Field().TypedRune('i')
	s.Use(switchFocusKeys)
	s.terminal(t)
	s.Use(switchFocusKeys)
	s.Type("n the composer")
	s.expectDrafts(t, drafts{session: "in the composer"})
	for what, hide := range map[string]func(){
		"another session": func() { s.run("other") },
		"History":         func() { s.Use(historyKeys) },
		"a closed window": func() { s.desktop.Focused().ClickClose() },
	} {
		if hide(); strings.TrimSpace(view.Text()) != "" {
			t.Errorf("the pane is attached behind %s", what)
		}
		s.app.windows.show(session.ID)
		s.awaitWindow("Kaiwu")
		s.awaitIn(view, "ECHO from the pane")
	}

	t.Log("a stop leaves the keyboard in the pane, and a resume attaches it again")
	s.Use(switchFocusKeys)
	session.Do("stop")
	s.See("Claude is not running. The pane")
	s.send("goes nowhere")
	session.Do("resume")
	s.SeeNo("Attach again")
	s.awaitIn(s.terminal(t), "ECHO from the pane")
	s.Use(pane.ToggleKeys)
	s.Type(" again")
	s.expectDrafts(t, drafts{session: "in the composer again"})

	t.Log("a pane that fills the view gives way to the composer, and has the keyboard after a change of language")
	s.Use(pane.ToggleKeys)
	s.place().pane.MoveTo(pane.Filling)
	s.SeeNo("in the composer again")
	s.Use(switchFocusKeys)
	s.See("in the composer again")
	s.Use(switchFocusKeys)
	world.Kaiwu("config", "set", "language", "zh-CN")
	s.See("新建会话")
	s.awaitIn(s.terminal(t), "ECHO from the pane")

	t.Log("a session with no terminal has the shell alone")
	s.app.windows.show(other.ID)
	s.Use(pane.ToggleKeys)
	s.send("echo made > by-$((6*7))")
	s.Await("the shell's file", func() bool { return world.Exists("by-42") })
	if s.Sees("\nClaude\n") {
		t.Error("there is a Claude tab")
	}
}

func TestTheUsersOwnCommandOpensThePane(t *testing.T) {
	world := claudetest.NewWorld(t)
	session := world.Start()
	s := sitDown(t, world)
	s.See("Claude is ready")
	command := func(text string) {
		s.Field().SetValue(text + " ") // the space closes the list of completions
		s.Press(fyne.KeyReturn)
	}
	leave := func(screen string) {
		s.awaitIn(s.terminal(t), screen)
		s.Press(fyne.KeyEscape)
		s.SeeNo("only in the terminal")
		s.Use(pane.ToggleKeys)
	}

	command("/mcp")
	s.See("MCP servers", "Shell")
	leave("MCP servers")

	t.Log("a user who types on keeps the keyboard")
	command("/help")
	s.Type("typing ")
	s.See("Shell")
	s.Type("on")
	s.expectDrafts(t, drafts{session: "typing on"})
	s.Use(switchFocusKeys)
	leave("Shortcuts")

	t.Log("somebody else's command only brings a card")
	session.Send("/mcp")
	if s.awaitCard("MCP servers"); s.Sees("Shell") {
		t.Error("the pane opened")
	}
	s.Click("Show the terminal")
	leave("MCP servers")
}
