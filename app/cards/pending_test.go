package cards

import (
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"kaiwu/engine/api"
)

func pending(state api.State, messages ...api.Pending) api.Session {
	return api.Session{State: state, Pending: messages}
}

func held(id string, reason api.Reason, actions ...api.QueueAction) api.Pending {
	return api.Pending{ID: id, Text: "text of " + id, State: api.Held, Reason: reason, Actions: actions}
}

func TestClearComposerComesAfterTenSecondsAndAsksFirst(t *testing.T) {
	b := open(t, api.Session{State: api.Idle})
	message := held("m1", api.ForDraft)
	message.Since = b.Screen.Now()
	b.show(pending(api.Busy, message))
	b.Wait(time.Second)
	b.See(b.Screen.Words.Pending(message), "Send or clear what you typed")
	b.Wait(draftPatience - 2*time.Second)
	b.Click("Interrupt")
	b.expect("interrupt s")
	b.SeeNo("Clear composer")

	b.Wait(time.Second)
	b.draft = api.Draft{Text: "half a 想法"}
	b.Click("Clear composer")
	b.See("half a 想法", "keeps a copy")
	b.Press(fyne.KeyReturn) // the focus is on Cancel
	b.expect()

	b.draft.Partial = true
	b.Click("Clear composer")
	b.See("will be lost")
	b.refusal = &api.Problem{Code: "newer.code", Args: api.Args{Detail: "it changed"}}
	b.Click("Clear composer")
	b.expect("clear half a 想法")
	b.See("it changed")
	b.Press(fyne.KeyEscape)

	b.show(api.Session{State: api.Idle, SavedDraft: "half a 想法"})
	b.Wait(settleTime)
	b.Click("Restore draft")
	b.expect("restore s")
	b.Click("Dismiss")
	b.expect("drop s")
}

func TestEachStateOffersItsOwnWayOn(t *testing.T) {
	for label, c := range map[string]struct {
		message api.Pending
		want    string
	}{
		"Send now":         {held("m1", api.ForConversation, api.SendNow), `now m1 "" 0`},
		"Discard":          {held("m1", api.ForStopped, api.Discard), `rm m1 "" 0`},
		"Open in terminal": {held("m1", api.ForDialog), "terminal s"},
		"Retry":            {api.Pending{ID: "m1", State: api.Unconfirmed, Problem: api.NoReceipt.Err(), Actions: []api.QueueAction{api.Retry}}, `retry m1 "" 0`},
		"Send as text":     {api.Pending{ID: "m1", State: api.Undelivered, Problem: api.UnknownCommand.Err(), Actions: []api.QueueAction{api.SendAsText}}, `text m1 "" 0`},
	} {
		b := open(t, pending(api.Idle, c.message))
		b.Click(label)
		b.expect(c.want)
	}
}

func TestAMessageThatClaudeHasCannotBeChanged(t *testing.T) {
	b := open(t, pending(api.Busy, api.Pending{ID: "m1", Text: "on its way", State: api.Queued}))
	b.See("on its way")
	b.SeeNo("Discard")
}

func TestHeldMessagesAreEditedAndMoved(t *testing.T) {
	b := open(t, pending(api.Busy, held("m1", api.ForBusy, api.EditText, api.MoveDown), held("m2", api.ForBusy, api.EditText, api.MoveUp)))
	b.Click("Edit")
	b.Type(", changed")
	b.Click("Save")
	b.Click("Move")
	b.Click("Move up")
	b.expect(`edit m2 "text of m2, changed" 0`, `up m2 "" 0`)
}

func TestAMessageThatGoesStraightThroughShowsNoRow(t *testing.T) {
	b := open(t, api.Session{State: api.Idle})
	b.show(pending(api.Idle, api.Pending{ID: "m1", Text: "quick", State: api.Typed, Since: b.Screen.Now()}))
	b.SeeNo("quick")
	b.Wait(briefWait)
	b.See("quick")
}

func TestAMessageHeldForItsModeDoesNotOfferSendNow(t *testing.T) {
	b := open(t, pending(api.Busy, held("m1", api.ForMode, api.EditText, api.Discard)))
	b.See("Discard")
	b.SeeNo("Send now")
}

func TestARunsMessageMovesWithinItsOwnQueue(t *testing.T) {
	first, second := held("m2", api.ForBusy, api.MoveDown), held("m3", api.ForBusy, api.MoveUp)
	first.To, second.To = "r1", "r1"
	b := open(t, pending(api.Busy, held("m1", api.ForBusy), first, second))
	b.Click("Move")
	b.Click("Move up")
	b.expect(`up m3 "" 0`)
}
