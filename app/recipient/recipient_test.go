package recipient

import (
	"slices"
	"testing"

	"kaiwu/engine/api"
)

var (
	alpha    = api.Recipient{ID: "alpha", Kind: "teammate", Name: "alpha"}
	everyone = api.Recipient{ID: api.Broadcast, Kind: api.Broadcast, Name: "team"}
	review   = api.Recipient{ID: "r1", Kind: "run", Name: "review-1"}
	all      = api.Session{
		Recipients: []api.Recipient{lead, alpha, everyone, review},
		Agents:     []api.Agent{{ID: "a1", Recipient: "alpha"}, {ID: "r1", Recipient: "r1"}},
	}
	alone = api.Session{Recipients: []api.Recipient{lead}, Agents: []api.Agent{{ID: "a1"}, {ID: "r1"}}}
)

func opened(agent string, session api.Session) *Choice {
	choice := For(api.Agent{ID: agent})
	choice.Update(session, false)
	return choice
}

func expect(t *testing.T, choice *Choice, want api.Recipient, gone bool) {
	t.Helper()
	if choice.Current() != want || choice.Gone() != gone {
		t.Fatalf("addresses %v (gone: %v), want %v (gone: %v)", choice.Current(), choice.Gone(), want, gone)
	}
}

func TestThereIsAChoiceOnlyWhenSomebodyBesidesTheLeadIsLive(t *testing.T) {
	choice := opened("", alone)
	if choice.Offered() != nil {
		t.Errorf("offers %v", choice.Offered())
	}
	choice.Update(all, false)
	expect(t, choice, lead, false)
	if !slices.Equal(choice.Offered(), all.Recipients) {
		t.Errorf("offers %v", choice.Offered())
	}
}

func TestAViewOfOneRecipientSelectsItUntilTheUserPicks(t *testing.T) {
	choice := opened("a1", all)
	expect(t, choice, alpha, false)
	choice.Pick(lead)
	choice.Update(all, false)
	expect(t, choice, lead, false)
	expect(t, opened("a1", all), alpha, false)
}

func TestAViewThatOpensWithItsDraftSelectsItsSubject(t *testing.T) {
	choice := For(api.Agent{ID: "a1"})
	choice.Update(all, true)
	expect(t, choice, alpha, false)
}

func TestASubjectThatArrivesLateDoesNotTakeTextWrittenForTheLead(t *testing.T) {
	choice := opened("r1", alone)
	choice.Update(all, true)
	expect(t, choice, lead, false)
	if !choice.Astray() {
		t.Error("the user is not told that this view writes to the lead")
	}
	choice.Update(all, false)
	expect(t, choice, review, false)
}

func TestARecipientThatGoesAwayIsNotReplaced(t *testing.T) {
	picked := opened("", all)
	picked.Pick(review)
	for _, choice := range []*Choice{picked, opened("r1", all)} {
		choice.Update(alone, false)
		expect(t, choice, review, true)
		if !slices.Equal(choice.Offered(), alone.Recipients) {
			t.Errorf("the way out is %v", choice.Offered())
		}
		choice.Update(all, true)
		expect(t, choice, review, false)
	}
}

func TestEachKindHasItsOwnDeliveries(t *testing.T) {
	choice := opened("", all)
	for to, want := range map[api.Recipient][]api.Delivery{lead: api.Deliveries, review: {api.Steer, api.Interrupting}, alpha: nil, everyone: nil} {
		if choice.Pick(to); !slices.Equal(choice.Current().Deliveries(), want) {
			t.Errorf("%s has %v", to.ID, choice.Current().Deliveries())
		}
	}
}
