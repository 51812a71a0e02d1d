package scenarios

import (
	"slices"
	"strings"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

func TestCompatSteeredMessageIsQueuedInClaudeUntilItRuns(t *testing.T) {
	w, s, h := attached(t)

	t.Log("at the end of the turn")
	first := s.Work("first")
	s.Pending(s.Send("steer 甲"), api.Queued)
	s.Pending(s.Send("steer 乙"), api.Queued)
	h.See("edit queued messages")
	w.ExpectNothing()
	w.Model.Open("first")
	w.Expect("steer 甲", "steer 乙")
	s.Idle()

	t.Log("absorbed into the turn, after a tool")
	second := s.Work("second", claudetest.Bash("echo result"))
	s.Pending(s.Send("absorbed"), api.Queued)
	w.Model.Open("second")
	w.Expect("absorbed")
	contains(t, toolResult(w), "result")
	s.Idle()
	s.UserRows(first, "steer 甲", "steer 乙", second, "absorbed")
}

func TestMessagePulledBackIntoTheBoxIsTheHumans(t *testing.T) {
	w, s, h := attached(t)
	s.Work("turn")
	message := s.Send("pull me back")
	s.Pending(message, api.Queued)
	fails(t, w.Try("queue", "edit", s.ID, message, "too late"), api.MessageInFlight)

	h.Press(claudetest.Up)
	h.SeeBox("pull me back")
	s.Notice(api.NoticePulledBack)
	w.Model.Open("turn")
	s.Idle()

	s.Held(s.Send("the next one"), api.ForDraft)
	h.Press(claudetest.Ctrl('E'))
	h.Type(", edited")
	h.SeeBox("pull me back, edited")
	h.Press(claudetest.Enter)
	w.Expect("pull me back, edited", "the next one")
}

func TestCompatInterruptEndsTheTurnAndGoesFirst(t *testing.T) {
	w, s, h := attached(t)

	t.Log("by itself")
	s.Work("never")
	s.Do("interrupt")
	s.Idle()
	s.Notice(api.NoticeInterrupted)

	t.Log("with a message, ahead of those that Claude has queued")
	s.Work("never again")
	s.Pending(s.Send("queued earlier"), api.Queued)
	s.Send("urgent", "--delivery", "interrupt")
	w.Expect("urgent", "queued earlier")
	s.Idle()

	t.Log("before any output, when Claude puts the prompt back in the box")
	s.Begin("@gate silent")
	s.State(api.Busy)
	s.Ask("instead", "--delivery", "interrupt")
	h.SeeBox("")

	t.Log("a draft survives, and still blocks")
	s.Work("under a draft")
	h.Draft("my draft")
	message := s.Send("after the draft", "--delivery", "interrupt")
	s.State(api.Idle)
	s.Held(message, api.ForDraft)
	h.SeeBox("my draft")
	h.ClearLine()
	w.Expect("after the draft")
}

func TestKaiwusOwnQueueCanBeEditedUntilTheTurnEnds(t *testing.T) {
	w := parallelWorld(t)
	w.Kaiwu("config", "set", "busy_send", "queue")
	s := w.Start()
	s.Work("turn")
	edited, removed, moved, hurried := s.Send("a tpyo"), s.Send("unwanted"), s.Send("moved up"), s.Send("hurried")
	for _, message := range []string{edited, removed, moved, hurried} {
		s.Held(message, api.ForBusy)
	}
	contains(t, s.Queue("ls"), edited, "a tpyo", "unwanted")
	lacks(t, s.Do("screen"), "unwanted")

	s.Queue("edit", edited, "no typo")
	s.Queue("rm", removed)
	s.Queue("move", moved, "1")
	s.Queue("now", hurried)
	s.Pending(hurried, api.Queued)

	t.Log("a message's own choice beats the setting")
	s.Pending(s.Send("steered", "--delivery", "steer"), api.Queued)
	s.Try("wait", "--timeout", "100ms").Exits(1)
	w.ExpectNothing()

	w.Model.Open("turn")
	w.Expect("hurried", "steered", "moved up", "no typo")
	s.Idle()
	s.Ask("that was all")
}

func TestMessageForAnotherModeWaitsForItsOwnTurn(t *testing.T) {
	w := parallelWorld(t)
	s := w.Start()
	s.Work("turn", claudetest.Write(w.Path("asked"), "x"))

	t.Log("one for the running turn's mode is steered")
	s.Pending(s.Send("same mode", "--mode", "default"), api.Queued)
	edit := claudetest.Write(w.Path("accepted"), "x")
	s.Held(s.Send(edit, "--mode", "acceptEdits"), api.ForMode)

	t.Log("the running turn keeps its mode, so it still has to ask")
	w.Model.Open("turn")
	s.Answer(s.Request(api.PermissionRequest), api.Deny)
	w.Expect("same mode", edit)
	hasFile(t, w, "accepted")
	s.Idle()
	noFile(t, w, "asked")

	t.Log("the next message is back in the session's own mode")
	s.Begin(claudetest.Write(w.Path("asked"), "x"))
	s.Request(api.PermissionRequest)
	s.Mode(api.ModeDefault)
}

func TestCompatRepliesStreamIn(t *testing.T) {
	w := parallelWorld(t)
	s := w.Start()
	follower := w.Terminal("kaiwu", "log", s.ID, "--follow")
	s.Begin(claudetest.Steps("@say 第一行", "@gate rest", "@say second line"))
	partial := s.Entry(api.AssistantEntry, "第一行")
	equal(t, "streaming", partial.Streaming, true)
	lacks(t, partial.Text, "second line")
	s.State(api.Busy)

	w.Model.Open("rest")
	s.AwaitLog("the whole reply, once", func(log []api.Entry) bool {
		replies := slices.DeleteFunc(slices.Clone(log), func(entry api.Entry) bool { return entry.Kind != api.AssistantEntry })
		return len(replies) == 1 && !replies[0].Streaming && strings.TrimSpace(replies[0].Text) == "第一行\nsecond line"
	})
	s.Ask("followed")
	follower.See("ECHO followed")
}

func TestEqualMessagesInARowAllArrive(t *testing.T) {
	w := parallelWorld(t)
	w.User.ClaudeSettings(allowBash)
	s := w.Start()
	same := slices.Repeat([]string{claudetest.Bash("echo again")}, 4)
	for range 4 {
		var sends []<-chan claudetest.Result
		for _, text := range same {
			sends = append(sends, kaiwuAfter(w, 0, "send", s.ID, text))
		}
		for _, send := range sends {
			(<-send).OK()
		}
		now := s.Await("the messages to arrive or fail", func(now api.Session) bool {
			return now.State == api.Idle && (len(now.Pending) == 0 || now.Pending[0].Problem != nil)
		})
		equal(t, "the number of messages that are left", len(now.Pending), 0)
		w.Expect(same...)
	}
}
