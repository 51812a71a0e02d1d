//go:build !windows

package scenarios

import (
	"testing"

	"kaiwu/engine/api"
	"kaiwu/hosts/grid"
	"kaiwu/internal/testing/claudetest"
)

// `make test-redraw` runs many more scenarios behind this console.
// Here a status line hides Claude's hint that the box is empty, so that ghost text looks exactly like a draft.
func TestOldConPTYTellsGhostTextFromADraftWithTheCaretAtItsStart(t *testing.T) {
	w := parallelWorld(t)
	w.BehindOldConPTY()
	w.Setenv("CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION", "1")
	w.User.ClaudeSettings(`{"statusLine":{"type":"command","command":"echo my status"}}`)
	s := w.Start()
	h := s.Attach()
	const draft = "半句话 half"
	leaveDraft := func() {
		h.Draft(draft)
		h.Press(claudetest.Ctrl('A'))
		h.Await("the cursor at the start", func(screen grid.Grid) bool { return screen.CursorX == 2 })
	}
	h.See("my status")
	h.See(`Try "`)
	fails(t, s.Try("clear-draft", "--yes"), api.NoDraft)

	t.Log("a draft is cleared, and the ghost text that follows it is not copied")
	leaveDraft()
	s.Do("clear-draft", "--yes")
	equal(t, "the copy", s.Show().SavedDraft, draft)
	h.See(`Try "`)
	s.Ask("over the hint, and not /cle")

	t.Log("a draft holds a message, and stays as it is")
	leaveDraft()
	id := s.Send("behind the draft")
	s.Await("the draft to be shown", func(now api.Session) bool { return now.Draft != nil && now.Draft.Text == draft })
	s.Held(id, api.ForDraft)
	h.Type("X")
	h.SeeBox("X" + draft)
	h.PressSubmit()
	w.Expect("X"+draft, "behind the draft")
	s.Idle()

	t.Log("an urgent message overtakes Claude's queue, whose hint is ghost text too")
	s.Work("never")
	s.Pending(s.Send("queued"), api.Queued)
	h.See("Press up to")
	s.Send("urgent", "--delivery", "interrupt")
	w.Expect("urgent", "queued")
	s.Idle()

	t.Log("a dialog has no cursor")
	request := askToTouch(s, "allowed")
	h.See(permissionQuestion)
	s.Held(s.Send("1"), api.ForDialog)
	s.Answer(request, api.Deny)
	w.Expect("1")
	noFile(t, w, "allowed")
}
