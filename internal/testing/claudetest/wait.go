package claudetest

import "time"

// Patience is how long any wait lasts before the test fails. It allows for a heavily loaded machine.
const Patience = time.Minute

const pollInterval = 20 * time.Millisecond

func until(limit time.Duration, done func() bool) bool {
	for start := time.Now(); !done(); time.Sleep(pollInterval) {
		if time.Since(start) > limit {
			return false
		}
	}
	return true
}

// Eventually waits for something that announces no change, such as a file or a process.
func (w *World) Eventually(what string, done func() bool) {
	w.t.Helper()
	if !until(Patience, done) {
		w.t.Fatalf("timed out waiting for %s", what)
	}
}

// AwaitModel waits until the model's record satisfies done.
func (w *World) AwaitModel(what string, done func([]Prompt) bool) {
	w.t.Helper()
	deadline := time.After(Patience)
	for {
		prompts, next := w.Model.Prompts()
		if done(prompts) {
			return
		}
		select {
		case <-next:
		case <-deadline:
			w.t.Fatalf("timed out waiting for the model to get %s", what)
		}
	}
}

// LastPrompt returns the model's newest request.
func (w *World) LastPrompt() Prompt {
	w.t.Helper()
	prompts, _ := w.Model.Prompts()
	if len(prompts) == 0 {
		w.t.Fatal("the model has had no request")
	}
	return prompts[len(prompts)-1]
}
