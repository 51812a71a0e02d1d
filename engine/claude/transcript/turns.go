package transcript

import (
	"cmp"

	"kaiwu/engine/api"
)

// step is what one record does to the turn that it is in.
type step struct {
	kind stepKind
	// outcome is how the turn has ended if nothing follows an answer.
	outcome api.Outcome
}

type stepKind uint8

const (
	aside stepKind = iota
	// prompting begins a turn, or joins the prompts before it if those have no answer yet.
	prompting
	// beginning is a command, or a turn that nobody typed.
	beginning
	// answering is anything that carries the turn on, or ends it.
	answering
	// closing is Claude's own note that the turn is over. Its outcome counts only for a turn that has none.
	closing
)

// turnMarker follows a conversation from its start, and puts each turn's outcome on the entry that ends it.
type turnMarker struct {
	// The present turn's entries are those from first up to end. Notices after them are not the turn's.
	first, end int
	// growing means that the entries of the last record count towards end.
	growing  bool
	answered bool
	outcome  api.Outcome
}

// take is given the entries that come before the record.
func (t *turnMarker) take(s step, before []api.Entry) {
	t.extend(before)
	switch {
	case s.kind == answering:
		t.answered, t.outcome = true, s.outcome
	case s.kind == closing:
		t.answered, t.outcome = true, cmp.Or(t.outcome, s.outcome)
	case s.kind == beginning, s.kind == prompting && t.answered:
		t.outcome = cmp.Or(t.outcome, api.Interrupted) // Claude has gone on to something else
		t.finish(before)
		*t = turnMarker{first: len(before), answered: s.outcome != "", outcome: s.outcome}
	}
	t.growing = s.kind != aside && s.kind != closing
}

func (t *turnMarker) extend(entries []api.Entry) {
	if t.growing {
		t.end, t.growing = len(entries), false
	}
}

// finish marks the last turn if its records have an ending. Only a running Claude can tell whether more will follow.
func (t *turnMarker) finish(entries []api.Entry) {
	if t.extend(entries); t.end > t.first {
		entries[t.end-1].Outcome = t.outcome
	}
}
