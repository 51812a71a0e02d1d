package claudetest

import (
	"slices"
	"strings"
	"testing"
)

// A test has to account for every message that reaches the model, with Expect, Take or TakeRest.
// One that it leaves over fails the test at its end.

// unchecked returns the messages that have reached the model and are not accounted for yet.
func (w *World) unchecked() []string { return w.Model.Texts()[w.taken:] }

func (w *World) awaitUnchecked(count int) {
	w.t.Helper()
	w.AwaitModel("the next messages", func([]Prompt) bool { return len(w.unchecked()) >= count })
}

// Take waits for the next count messages to reach the model, and returns just those.
func (w *World) Take(count int) []string {
	w.t.Helper()
	w.awaitUnchecked(count)
	texts := w.unchecked()[:count]
	w.taken += count
	return texts
}

// TakeRest lets Claude catch up, and returns all the messages that are not accounted for yet. The caller checks them.
func (w *World) TakeRest() []string {
	w.t.Helper()
	w.catchUp()
	return w.Take(len(w.unchecked()))
}

// Expect checks that exactly these messages reached the model, in order, since the last that were accounted for.
// So a message that arrives twice fails this call, the next one, or the end of the test.
func (w *World) Expect(texts ...string) {
	w.t.Helper()
	w.awaitUnchecked(len(texts))
	if got := w.Take(len(w.unchecked())); !slices.Equal(got, texts) {
		w.t.Fatalf("the model got %.300q, want %.300q", got, texts)
	}
}

// ExpectNothing lets Claude catch up, and checks that no message has reached the model since the last that were accounted for.
func (w *World) ExpectNothing() {
	w.t.Helper()
	w.catchUp()
	w.Expect()
}

// checksMessages is false for a benchmark, which only times them, and for a test that has stopped halfway.
func (w *World) checksMessages() bool {
	_, benchmark := w.t.(*testing.B)
	return !benchmark && !w.t.Failed() && !w.t.Skipped()
}

// restingLooks is how often the world must be seen at rest. At one look for each pollInterval,
// that outlasts the short timers between a key and Claude's request.
const restingLooks = 15

// catchUp waits until Kaiwu, the host and Claude have worked off all that they were given. Claude announces no such
// moment, and a message sent as a marker would disturb a draft or a dialog. But the system knows: a program that
// sleeps has no input to read and nothing to run. So this wait grows with the load on the machine, as a pause would not.
func (w *World) catchUp() {
	w.t.Helper()
	looks := 0
	var working []Process
	if !until(Patience, func() bool {
		if working = atWork(w.Processes()); len(working) == 0 {
			looks++
		}
		return looks == restingLooks
	}) {
		w.t.Errorf("timed out waiting for Claude to catch up; still at work: %v", working)
	}
}

// isSlowHook is for the one process that is at work while it sleeps: Claude goes on after it.
func (p Process) isSlowHook() bool { return strings.Contains(p.CommandLine, slowHook) }
