package scenarios

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"kaiwu/engine/api"
	"kaiwu/hosts/grid"
	"kaiwu/internal/testing/claudetest"
)

func TestCompatDraftHoldsAMessageAndIsLeftAlone(t *testing.T) {
	w, s, h := attached(t)
	cursorAt := func(column int) {
		h.Await("the cursor to move", func(screen grid.Grid) bool { return screen.CursorX == column })
	}
	const firstColumn = 2
	for _, draft := range []struct {
		name  string
		leave func()
		// The human types "X" once the message is held, which shows that text and cursor are where they were.
		withX string
		clear func()
	}{
		{"cursor at its start", func() { h.Draft("半句话"); h.Press(claudetest.Ctrl('A')); cursorAt(firstColumn) }, "X半句话", h.ClearLine},
		{"half a command", func() { h.Draft("/zz") }, "/zzX", h.ClearLine},
		{"one space", func() { h.Type(" "); cursorAt(firstColumn + 1) }, " X", h.ClearLine},
		{
			"first line blank",
			func() { h.Press(claudetest.ShiftEnter); h.SeeBox("\n"); h.Type("below"); h.SeeBox("\nbelow") },
			"\nbelowX",
			func() { h.ClearLine(); h.SeeBox("\n"); h.Press(claudetest.Backspace) },
		},
		{"shell mode", func() { h.Draft("!") }, "!X", func() { h.ClearLine(); h.SeeBox("!"); h.Press(claudetest.Backspace) }},
	} {
		t.Log(draft.name)
		draft.leave()
		text := "held by " + draft.name
		s.Held(s.Send(text), api.ForDraft)
		h.Type("X")
		h.SeeBox(draft.withX)
		w.ExpectNothing()

		draft.clear()
		w.Expect(text)
		h.See("ECHO " + text)
		s.Idle()
	}

	t.Log("a draft that the human sends goes first")
	h.Draft("mine")
	s.Held(s.Send("the app's"), api.ForDraft)
	h.PressSubmit()
	w.Expect("mine", "the app's")
}

func TestGhostTextIsNoDraft(t *testing.T) {
	t.Parallel()
	for _, look := range []struct{ name, theme, noColor string }{
		{"dark", "dark", ""}, {"light", "light", ""}, {"ANSI", "light-ansi", ""}, {"NO_COLOR", "dark", "1"},
	} {
		t.Run(look.name, func(t *testing.T) {
			w := parallelWorld(t)
			w.Setenv("CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION", "1")
			if look.noColor != "" {
				w.Setenv("NO_COLOR", look.noColor)
			}
			w.User.ClaudeSettings(`{"theme":"` + look.theme + `"}`)
			s := w.Start()
			h := s.Attach()

			h.See(`Try "`)
			s.Ask("over the hint")
			turns := 0
			w.Eventually("a suggestion", func() bool { // Claude shows one from the second turn on, but not after each
				turns++
				s.Ask(fmt.Sprint("turn ", turns))
				return h.ShowsWithin(2*time.Second, claudetest.Suggestion)
			})
			h.SeeBox(claudetest.Suggestion)
			s.Ask("over the suggestion")

			t.Log("the same words, typed, are a draft, even with the cursor at their start")
			h.Draft(claudetest.Suggestion + "x")
			h.Press(claudetest.Backspace)
			h.SeeBox(claudetest.Suggestion)
			h.Press(claudetest.Ctrl('A'))
			h.Await("the cursor at the start", func(screen grid.Grid) bool { return screen.CursorX == 2 })
			s.Held(s.Send("behind the draft"), api.ForDraft)
			w.ExpectNothing()
			h.ClearLine()
			w.Expect("behind the draft")
		})
	}
}

func TestClearingADraftAsksFirstAndKeepsACopy(t *testing.T) {
	w, s, h := attached(t)
	fails(t, s.Try("clear-draft", "--yes"), api.NoDraft)
	fails(t, s.Try("restore-draft"), api.NoSavedDraft)

	const draft = "我的草稿 draft"
	h.Draft(draft)
	s.Held(s.Send("waiting"), api.ForDraft)
	equal(t, "the draft shown", s.Show().Draft.Text, draft)

	t.Log("with no terminal to ask on, it needs --yes")
	s.Try("clear-draft").Exits(2, "--yes")

	t.Log("a draft that changed after it was shown stays")
	asked := w.Terminal("kaiwu", "clear-draft", s.ID)
	asked.See(draft)
	h.Type("!")
	h.SeeBox(draft + "!")
	asked.Type("y\r")
	equal(t, "the exit status", asked.Exit(), 1)
	h.SeeBox(draft + "!")
	w.ExpectNothing()

	s.Do("clear-draft", "--yes")
	w.Expect("waiting")
	equal(t, "the copy", s.Idle().SavedDraft, draft+"!")

	t.Log("the copy goes back only into an empty box")
	h.Draft("another")
	fails(t, s.Try("restore-draft"), api.BoxNotFree)
	h.ClearLine()
	h.SeeBox("")
	s.Do("restore-draft")
	h.SeeBox(draft + "!")

	t.Log("and is the user's own again")
	s.Held(s.Send("waiting again"), api.ForDraft)
	h.Press(claudetest.Enter)
	w.Expect(draft+"!", "waiting again")
}

func TestMessageWaitsWhileAnotherScreenIsUp(t *testing.T) {
	w, s, h := attached(t)
	s.Ask("hello")
	h.Press(claudetest.Ctrl('O'))
	h.Await("the transcript view", func(screen grid.Grid) bool {
		_, hasBox := claudetest.Box(screen)
		return !hasBox
	})
	s.Held(s.Send("behind the view"), api.ForDialog)
	w.ExpectNothing()
	h.Press(claudetest.Ctrl('O'))
	w.Expect("behind the view")
}

func TestVimModeTakesNoMessageForCommands(t *testing.T) {
	w := parallelWorld(t)
	w.User.ClaudeSettings(`{"editorMode":"vim"}`)
	s := w.Start()
	h := s.Attach()
	const insert = "-- INSERT --"

	h.See(insert)
	h.Press(claudetest.Esc)
	h.SeeNo(insert)
	s.Ask("dd is the start of this message")

	t.Log("an interrupt from INSERT ends the turn")
	s.Work("never")
	if !strings.Contains(s.Do("screen"), insert) {
		h.Type("i")
	}
	h.See(insert)
	s.Do("interrupt")
	s.Idle()
	s.Ask("that was all")
}
