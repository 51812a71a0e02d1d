package ledger

import (
	"slices"
	"testing"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
	"kaiwu/engine/store"
)

func pendingDuringATurn(l *Ledger) []api.Pending {
	status := driver.Status{Ready: true, Busy: true, Controls: api.Controls{Mode: api.ModeDefault}}
	claude := Claude{Running: true, Status: status, CanTry: func(StepKind) bool { return false }}
	l.Review(claude, time.Time{})
	l.Plan(claude)
	return l.Pending(time.Time{})
}

func TestOnlyActionsThatChangeSomethingAreOffered(t *testing.T) {
	l := New([]store.Message{
		{ID: "with Claude", State: api.Queued},
		{ID: "after the turn", State: api.Held, Delivery: api.AfterTurn},
		{ID: "unknown", State: api.Undelivered, Problem: api.UnknownCommand.Err()},
		{ID: "unconfirmed", State: api.Unconfirmed},
		{ID: "in another mode", State: api.Held, Delivery: api.AfterTurn, Mode: api.ModePlan},
	}, new(Claims), "", "")
	want := [][]api.QueueAction{
		{},
		{api.SendNow, api.EditText, api.MoveDown, api.Discard},
		{api.SendAsText, api.EditText, api.Discard},
		{api.Retry, api.EditText, api.Discard},
		{api.EditText, api.MoveUp, api.Discard},
	}
	for i, pending := range pendingDuringATurn(&l) {
		if !slices.Equal(pending.Actions, want[i]) {
			t.Errorf("%s: the actions are %v, want %v", pending.ID, pending.Actions, want[i])
		}
	}

	t.Log("a move passes the next message that is held")
	if err := l.Edit(api.QueueEdit{Message: "in another mode", Action: api.MoveUp}); err != nil {
		t.Fatal(err)
	}
	if now := pendingDuringATurn(&l); now[1].ID != "in another mode" || now[2].ID != "after the turn" {
		t.Errorf("the messages are %+v", now)
	}
}
