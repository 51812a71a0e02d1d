package composer

import (
	"reflect"
	"testing"

	"fyne.io/fyne/v2"

	"kaiwu/engine/api"
)

var team = api.Session{ID: "first", State: api.Idle, Mode: api.ModeDefault, Recipients: []api.Recipient{
	{ID: api.Lead, Kind: api.Lead}, {ID: "alpha", Kind: "teammate", Name: "alpha"},
	{ID: api.Broadcast, Kind: api.Broadcast, Name: "crew"}, {ID: "r1", Kind: "run", Name: "review-1"},
}}

func expectSent(t *testing.T, record *asked, to, text string, delivery api.Delivery) {
	t.Helper()
	want := api.Message{Ref: api.Ref{Session: "first"}, To: to, Text: text, Delivery: delivery}
	if len(record.sent) != 1 || !reflect.DeepEqual(record.sent[0], want) {
		t.Fatalf("sent %+v, want %+v", record.sent, want)
	}
	record.sent = nil
}

func TestTheChipAppearsWithRecipientsAndEachKindHasItsOwnChips(t *testing.T) {
	user, composer, record := open(t)
	user.SeeNo("Send to")
	composer.Configure(api.Preferences{Settings: []api.Setting{{Key: api.KeyBusySend, Value: string(api.AfterTurn)}}})
	composer.Update(team)
	user.Screen.Relayout()

	user.Click("Send to: Lead")
	user.Click("Broadcast (every teammate)")
	user.SeeNo("Queue")
	user.SeeNo("Ask first")
	user.Type("大家好")
	user.Press(fyne.KeyReturn)
	expectSent(t, record, api.Broadcast, "大家好", "")

	user.Click("Send to: Broadcast")
	user.Click("review-1 (run)")
	user.Type("gently")
	user.Press(fyne.KeyReturn)
	expectSent(t, record, "r1", "gently", api.Steer)
	user.Click("Steer")
	user.SeeNo("Queue")
	user.Click("Interrupt: stop the turn, then send")
	user.Type("now")
	user.Press(fyne.KeyReturn)
	expectSent(t, record, "r1", "now", api.Interrupting)
}

func TestTextForARecipientThatHasGoneStaysUntilTheUserPicksAnother(t *testing.T) {
	user, composer, record := open(t)
	composer.Open(team, api.Agent{ID: "r1", Kind: api.RunAgent, Name: "review-1", Recipient: "r1"})
	user.Type("for the run")
	alone := team
	alone.Recipients = team.Recipients[:1]
	composer.Update(alone)
	user.Screen.Relayout()
	user.See("review-1 can no longer take messages")
	user.Press(fyne.KeyReturn)
	if expectField(t, user, "for the run"); len(record.sent) > 0 {
		t.Fatalf("sent %v", record.sent)
	}

	user.Click("Send to: review-1")
	user.Click("Lead")
	user.Press(fyne.KeyReturn)
	expectSent(t, record, api.Lead, "for the run", "")
}

func TestEachViewHasItsOwnDraftAndBeginsAtItsDefault(t *testing.T) {
	user, composer, _ := open(t)
	reopen := func(about api.Agent) {
		composer.Open(team, about)
		user.Screen.Relayout()
	}
	alpha := api.Agent{ID: "a1", Kind: api.TeammateAgent, Name: "alpha", Recipient: "alpha"}
	user.Type("main draft")
	reopen(alpha)
	expectField(t, user, "")
	user.Click("Send to: alpha")
	user.Click("Lead")
	user.Type("side draft")

	reopen(api.Agent{ID: "a2", Kind: api.Subagent, Name: "alpha"})
	user.See("goes to the lead, not to alpha", "Send to: Lead")
	reopen(alpha)
	user.See("Send to: alpha", "side draft")
	reopen(api.Agent{})
	user.See("Send to: Lead", "main draft")
}

func TestTheViewOfATeammateNamedBroadcastWritesToThatTeammateAlone(t *testing.T) {
	user, composer, record := open(t)
	session := team
	session.Agents = []api.Agent{{ID: "a9", Kind: api.TeammateAgent, Name: api.Broadcast, Recipient: "a9"}}
	session.Recipients = append([]api.Recipient{{ID: "a9", Kind: "teammate", Name: api.Broadcast}}, team.Recipients...)
	composer.Open(session, session.Agents[0])
	user.Type("only you")
	user.Press(fyne.KeyReturn)
	expectSent(t, record, "a9", "only you", "")
}
