package scenarios

import (
	"context"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

// A notification cannot be withdrawn on every desktop, so not even one view may say that Claude is ready.
func TestATurnThatMeetsAUsageLimitIsNeverShownAsFinished(t *testing.T) {
	contract(t, func(t *testing.T, w *claudetest.World) {
		w.Setenv("CLAUDE_CODE_MAX_RETRIES", "0")
		s := w.Start()
		ctx, cancel := context.WithTimeout(t.Context(), claudetest.Patience)
		defer cancel()
		for range 3 {
			sent, worked := false, false
			w.Check(api.Watch.Each(ctx, w.Client(), s.Ref(), func(change api.Change) bool {
				if !sent {
					sent = true
					s.Send("@fail 429")
				}
				for _, now := range change.Sessions {
					if worked = worked || now.State == api.Busy; worked && now.Attention.Ready {
						t.Errorf("the session was shown as ready: its state is %s", now.State)
					}
					if now.Attention.Has(api.LimitNeed) {
						return false
					}
				}
				return true
			}))
			w.Expect("@fail 429")
			s.Send("again")
			w.Take(1)
			s.Await("the limit to be over", func(now api.Session) bool { return now.Attention.Ready })
		}
	})
}
