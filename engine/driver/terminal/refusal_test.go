package terminal

import (
	"testing"
	"time"

	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/driver"
	"kaiwu/engine/evidence"
)

// Claude would put the refused prompt in front of the next text, and the model would get both as one.
func TestNothingIsWrittenWhileARefusedPromptIsOnItsWayBack(t *testing.T) {
	for _, verdict := range []evidence.Verdict{{Message: "m0", Misplaced: true}, {Message: "m0", Mixed: true}} {
		playReady(t, func(r *replay) {
			r.verdict = verdict
			r.hook(promptHook)
			for range 3 { // the user's own hooks are slow
				equal(r, "the delivery", r.deliver("next"), driver.ErrNotNow)
				r.pass(10 * time.Second)
			}
			equal(r, "writes", len(r.written), 0)

			r.pass(returnPatience)
			_ = r.deliver("next") // the replay does not echo
			equal(r, "the first write", r.written[0], prompt.Paste(probe))
		})
	}
}
