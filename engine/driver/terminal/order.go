package terminal

import (
	"context"
	"slices"
	"time"
)

// Between a turn and the next one from its queue, Claude is idle for a moment. A prompt that is
// submitted just then runs at once and overtakes the queue. The Stop hook comes before that moment,
// so it waits for a write that is under way, and no other begins until the next turn has.

// gapPatience bounds both waits.
const gapPatience = 2 * time.Second

func (c *claude) hasAcceptedFlight() bool {
	return slices.ContainsFunc(c.flights.list, func(f *flight) bool { return f.accepted && !f.lost && f.teammate == "" })
}

// mayOvertake reports whether a message written now could run before an earlier one.
func (c *claude) mayOvertake() bool {
	return c.hasAcceptedFlight() && c.turn.stopped.After(c.turn.prompted) && !c.clock.past(c.turn.stopped.Add(gapPatience))
}

// finishWriteBeforeGap keeps the Stop hook waiting while a message is being put behind others.
func (c *claude) finishWriteBeforeGap(ctx context.Context) {
	c.await(ctx, gapPatience, func() bool {
		return !c.hasAcceptedFlight() || (!c.box.writing && !c.awaitingAcceptance())
	})
}
