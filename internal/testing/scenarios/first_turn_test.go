package scenarios

import (
	"slices"
	"testing"

	"kaiwu/engine/api"
)

func TestOrderlyStopInTheFirstTurnLeavesNothingUnconfirmed(t *testing.T) {
	w := sdkWorld(t)
	for range 3 {
		s := w.Start()
		slow, one, two := s.Send("@gate never"), s.Send("one"), s.Send("two")
		w.Kaiwu("engine", "stop")
		var held []string
		for _, message := range s.Ended().Pending {
			equal(t, "the state of "+message.Text, message.State, api.Held)
			held = append(held, message.ID)
		}
		if slices.Equal(held, []string{one, two}) {
			w.Expect("@gate never")
		} else if !slices.Equal(held, []string{slow, one, two}) {
			t.Fatalf("of %s, %s and %s, these are held: %v", slow, one, two, held)
		}
		s.Do("rm")
	}
}

func TestCompatModeFromClaudesSettingsIsKnownBeforeTheFirstTurn(t *testing.T) {
	w := sdkWorld(t)
	w.User.ClaudeSettings(`{"permissions": {"defaultMode": "plan"}}`)
	s := w.Session(w.Kaiwu("new", "--runtime", string(w.Runtime)))
	equal(t, "the mode", s.Idle().Mode, api.ModePlan)
}
