package ledger

import (
	"slices"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/engine/store"
)

func TestTurnOfAMessageEndsAtTheFirstOutcomeAfterIt(t *testing.T) {
	user := func(id string) api.Entry { return api.Entry{ID: id, Kind: api.UserEntry, Text: "go on"} }
	reply := func(text string, outcome api.Outcome) api.Entry {
		return api.Entry{Kind: api.AssistantEntry, Text: text, Outcome: outcome}
	}
	limit := api.Entry{Kind: api.NoticeEntry, Text: "limit", Notice: *api.NoticeLimitReached.Err()}
	var claims Claims
	claims.Add(store.Claim{Record: "2", Message: "m"})
	for name, test := range map[string]struct {
		after   []api.Entry
		outcome api.Outcome
		ending  []string
	}{
		"among equal prompts":     {[]api.Entry{reply("done", api.Completed), limit, user("3"), reply("later", api.Completed)}, api.Completed, []string{"done"}},
		"after tools and a steer": {[]api.Entry{reply("looking", ""), {Kind: api.ToolEntry}, user("3"), reply("done", api.Completed)}, api.Completed, []string{"done"}},
		"still running":           {[]api.Entry{reply("looking", "")}, "", nil},
		"cut short by a limit":    {[]api.Entry{{Kind: api.ToolEntry, Outcome: api.Interrupted}, limit, user("3")}, api.Interrupted, []string{"limit"}},
	} {
		log := append([]api.Entry{user("1"), reply("old", api.Completed), user("2")}, test.after...)
		for i := range log {
			claims.Label(&log[i])
		}
		turn, found := TurnOf(log, "m")
		var ending []string
		for _, entry := range turn.Ending {
			ending = append(ending, entry.Text)
		}
		if !found || turn.Outcome != test.outcome || !slices.Equal(ending, test.ending) {
			t.Errorf("%s: the turn is %+v", name, turn)
		}
		if _, found := TurnOf(log, "discarded"); found {
			t.Errorf("%s: a message with no entry has a turn", name)
		}
	}
}
