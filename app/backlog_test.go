package app

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"kaiwu/engine/api"
)

func TestJoinedChangesLeadToTheSameConversation(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var waiting backlog
	var oneByOne, joined []api.Entry
	empty := true
	for step := range 1000 {
		change := api.LogChange{From: max(len(oneByOne)-random.IntN(3), 0)}
		for i := range random.IntN(4) {
			change.Entries = append(change.Entries, api.Entry{ID: strconv.Itoa(4*step + i)})
		}
		oneByOne = change.Apply(oneByOne)
		if first := waiting.add(change); first != empty {
			t.Fatalf("step %d: add reports %v", step, first)
		}
		if empty = random.IntN(5) == 0; !empty {
			continue
		}
		if joined = waiting.take().Apply(joined); !slices.EqualFunc(joined, oneByOne, func(a, b api.Entry) bool { return a.ID == b.ID }) {
			t.Fatalf("step %d: the conversations differ", step)
		}
	}
}
