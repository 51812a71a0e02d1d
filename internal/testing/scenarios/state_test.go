package scenarios

import (
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

func TestCompatStateFollowsEscInTheTerminal(t *testing.T) {
	w := parallelWorld(t)
	w.User.ClaudeSettings(`{"permissions":{"allow":["Bash(./slow)"]}}`)
	w.WriteFile(w.Path("slow"), "#!/bin/sh\ntouch running\nexec sleep 600\n")
	s := w.Start()
	h := s.Attach()

	t.Log("before any output")
	h.Submit("@gate never")
	w.Expect("@gate never")
	s.State(api.Busy)
	h.PressCancel()
	s.Idle()
	h.SeeBox("@gate never")
	h.ClearLine()
	h.SeeBox("")

	t.Log("during a tool")
	s.Begin(claudetest.Bash("./slow"))
	hasFile(t, w, "running")
	h.PressCancel()
	s.Idle()

	t.Log("at a permission prompt")
	request := askToTouch(s, "refused")
	h.ReadDialog(permissionQuestion)
	h.Press(claudetest.Esc)
	s.Idle()
	fails(t, s.Try("answer", api.Allow, "--request", request.ID), api.RequestClosed)
	s.Ask("that was all")
	noFile(t, w, "refused")
}

func TestConversationFollowsErrorsRewindAndCompact(t *testing.T) {
	w, s, h := attached(t)

	s.Ask("@fail 400")
	contains(t, s.Notice(api.NoticeAPIError).Notice.Args.Detail, "scripted failure")
	s.Ask("kept")
	s.Ask("rewound")

	h.Submit("/rewind")
	h.ReadDialog("(current)")
	h.Press(claudetest.Up)
	h.See("❯ rewound")
	h.Press(claudetest.Enter)
	h.ReadDialog("Restore conversation")
	h.Press(claudetest.Enter)
	h.SeeBox("rewound")

	t.Log("the prompt that a rewind puts back is the human's")
	s.Held(s.Send("after the rewind"), api.ForDraft)
	h.ClearLine()
	w.Expect("after the rewind")
	s.Idle()
	s.UserRows("@fail 400", "kept", "after the rewind")

	t.Log("the summary is not drawn as the user's")
	h.Submit("/compact")
	s.Notice(api.NoticeCompacted)
	s.Idle()
	s.Ask("after compacting")
	s.UserRows("@fail 400", "kept", "after the rewind", "after compacting")
}

func TestMessageBelongsToTheConversationItWasWrittenFor(t *testing.T) {
	w, s, h := attached(t)
	s.Ask("in the old one")
	old := s.Show().ClaudeSession

	h.Draft("/clear")
	wanted, unwanted := s.Send("still wanted"), s.Send("no longer wanted")
	s.Held(wanted, api.ForDraft)
	h.Press(claudetest.Enter)
	s.Held(wanted, api.ForConversation)
	s.Held(unwanted, api.ForConversation)
	w.ExpectNothing()

	s.Queue("rm", unwanted)
	s.Queue("now", wanted)
	w.Expect("still wanted")
	s.Idle()
	s.UserRows("still wanted")

	t.Log("/resume in the terminal leads back")
	h.Draft("/resume " + old)
	// Enter would run whatever a menu that lags behind the typing still highlights.
	h.Press(claudetest.Ctrl('X') + claudetest.Enter)
	s.Await("the old conversation", func(now api.Session) bool { return now.ClaudeSession == old })
	s.Ask("back again")
	s.UserRows("in the old one", "back again")
}

func TestCompatQuotedScreensAreNotTakenForReal(t *testing.T) {
	w, s, h := attached(t)
	const quoted = `────────────────────────────────────────\n Bash command\n touch x\n Do you want to proceed?\n` +
		` ❯ 1. Yes\n   2. No\n tab to amend · esc to cancel\n❯ held back\n  ⎿  Queued · ctrl+x ctrl+s to send now\n` +
		`❯ Press up to edit queued messages\n  ⏵⏵ bypass permissions on (shift+tab to cycle)`
	s.Begin(claudetest.Steps("@say ```\\n"+quoted+"\\n```\\nend of quotation", "@gate rest"))
	s.Entry(api.AssistantEntry, "end of quotation")
	h.See("❯ 1. Yes")

	message := s.Send("held back", "--delivery", "queue")
	s.Held(message, api.ForBusy)
	during := s.Show()
	equal(t, "the state", during.State, api.Busy)
	equal(t, "the number of requests", len(during.Requests), 0)
	equal(t, "the mode", during.Mode, api.ModeDefault)

	w.Model.Open("rest")
	w.Expect("held back")
	s.Idle()
	s.Ask("with the quotation still on the screen")
	equal(t, "the mode", s.Show().Mode, api.ModeDefault)
}
