package scenarios

import (
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

// This is the short form. `make test-lived-in` runs all the main scenarios in such a home.
func TestTheMainJobWorksInALivedInHome(t *testing.T) {
	contract(t, func(t *testing.T, w *claudetest.World) {
		w.User.LiveIn()
		s := w.Start()
		var h *claudetest.Human
		if s.Show().Can.Attach {
			h = s.Attach()
			h.See(claudetest.StatusLine)
			h.See(`Try "`) // a hint in the box, which is no draft
		}
		equal(t, "the reply", s.Do("send", "你好\n第二行", "--wait"), "ECHO 你好\n第二行")
		w.Expect("你好\n第二行")

		t.Log("the user's own MCP server asks first")
		s.Begin("@tool " + claudetest.EchoTool + " {}")
		s.Answer(s.Request(api.PermissionRequest), api.Allow)
		s.Idle()
		contains(t, toolResult(w), "echo got")

		t.Log("an interrupt goes ahead of what waits, and a mode is set")
		s.Work("never")
		s.Held(s.Send("afterwards", "--delivery", "queue"), api.ForBusy)
		s.Send("urgent", "--delivery", "interrupt")
		w.Expect("urgent", "afterwards")
		s.Idle()
		s.Ask(claudetest.Write(w.Path("accepted"), "x"), "--mode", string(api.ModeAcceptEdits))
		hasFile(t, w, "accepted")

		if h != nil {
			t.Log("a draft in vim's normal mode is left alone")
			h.Draft("半句话")
			h.Press(claudetest.Esc)
			h.SeeNo("INSERT")
			s.Held(s.Send("dd behind the draft"), api.ForDraft)
			w.ExpectNothing()
			h.PressSubmit()
			w.Expect("半句话", "dd behind the draft")
			s.Idle()
		}

		conversation := s.Show().ClaudeSession
		s.Do("restart")
		s.Ask("after the restart")
		equal(t, "the conversation", s.Show().ClaudeSession, conversation)
		w.User.ExpectSettingsUntouched()
	})
}
