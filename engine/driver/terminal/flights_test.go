package terminal

import (
	"testing"
	"time"

	"kaiwu/engine/claude/hooks"
	"kaiwu/engine/claude/screen"
	"kaiwu/engine/driver"
)

func TestOnlyAMessageThatCannotHaveRunComesBackFromADeadClaude(t *testing.T) {
	for name, c := range map[string]struct {
		text      string
		before    func(*flights, *flight)
		comesBack bool
	}{
		"the prompt hook never had it":    {"hello", func(*flights, *flight) {}, true},
		"the prompt hook let it pass":     {"hello", func(fs *flights, _ *flight) { fs.check("hello", "", 0) }, false},
		"the prompt hook had other words": {"hello", func(fs *flights, _ *flight) { fs.check("hullo", "", 0) }, false},
		"the hook may have given up":      {"hello", func(_ *flights, f *flight) { f.began = time.Now().Add(-hooks.GuardTime) }, false},
		"it went into a running turn":     {"hello", func(_ *flights, f *flight) { f.steered = true }, false},
		"a command meets no prompt hook":  {"/clear", func(*flights, *flight) {}, false},
	} {
		var fs flights
		f := newFlight(driver.Message{ID: "m", Began: time.Now()}, c.text)
		f.armed = true
		fs.add(f)
		c.before(&fs, f)
		fs.returnUnrun()
		if cameBack := len(fs.receipts) == 1 && fs.receipts[0].Fate == driver.Returned; cameBack != c.comesBack {
			t.Errorf("%s: the receipts are %+v", name, fs.receipts)
		}
	}
}

func TestTheNextMessageInTheBoxIsNotTakenForAnEqualOneThatCameBack(t *testing.T) {
	f := newFlight(driver.Message{ID: "m"}, "go on")
	f.steered, f.accepted, f.left = true, true, true
	c := &claude{view: screen.View{Box: &screen.Box{Text: "go on"}}}
	c.flights.add(f)
	if c.flights.notePaste(outlineOf("something else")); !c.cameBack(f) {
		t.Error("a message that came back is missed")
	}
	if c.flights.notePaste(outlineOf("go on")); c.cameBack(f) {
		t.Error("the next message counts as the last one, come back")
	}
}
