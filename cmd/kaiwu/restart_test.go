package main

import (
	"testing"

	"kaiwu/engine/api"
)

// diesAt makes the next call of the method meet an engine that takes it and dies without an answer.
func diesAt[In, Out any](b *bench, method api.Method[In, Out]) {
	streams(b, api.Stream[In, Out](method), true)
}

func TestACommandThatOnlyReadsOutlastsACrashOfTheEngine(t *testing.T) {
	b := newBench(t)
	diesAt(b, api.Show)
	diesAt(b, api.Show)
	returns(b, api.Show, session(api.Idle))
	stdout, _ := b.expect(0, "show", "api")
	mentions(t, stdout, "k7f3")

	streams(b, api.Export, true)
	streams(b, api.Export, false, api.ExportPiece{Markdown: "# Whole", Last: true})
	stdout, _ = b.expect(0, "export", "api")
	mentions(t, stdout, "# Whole")
}

func TestWhatMayHaveBeenDoneIsNotAskedAgainAfterACrash(t *testing.T) {
	b := newBench(t)
	diesAt(b, api.New)
	returns(b, api.New, session(api.Starting))
	b.expect(statusFailed, "new")
	if calls := received(b, api.New); len(calls) != 1 {
		t.Errorf("%d sessions were asked for", len(calls))
	}

	streams(b, api.Export, true, api.ExportPiece{Markdown: "# Half"})
	streams(b, api.Export, false, api.ExportPiece{Markdown: "# Half and the rest", Last: true})
	b.expect(statusFailed, "export", "api")
}

func TestASendThatAStoppingEngineTurnsAwayGoesToTheNext(t *testing.T) {
	b := newBench(t)
	b.answers[string(api.Send)] = []connection{{results: []byte(`{"problem": {"code": "` + api.EngineGone + `"}}` + "\n")}}
	returns(b, api.Send, api.None{})
	b.expect(0, "send", "api", "hello")
	if sent := received(b, api.Send); len(sent) != 2 || sent[0].ID != sent[1].ID {
		t.Errorf("sent %d times, and must keep its id", len(sent))
	}
}
