package terminal

import (
	"context"
	"time"

	"kaiwu/engine/driver"
)

// Between a turn and the next one from its queue, Claude is idle for a moment. A prompt that is
// submitted just then runs at once and overtakes the queue. The Stop hook comes before that moment,
// so it waits for a write that is under way, and no other begins until the next turn has.

// gapPatience bounds the Stop hook's wait.
const gapPatience = 2 * time.Second

func (c *claude) betweenTurns() bool { return c.turn.stopped.After(later(c.turn.prompted, c.turn.commanded)) }

// wouldOvertake is asked before a message is written. It reports whether that could run before an earlier one.
func (c *claude) wouldOvertake(message driver.Message) bool {
	c.writingBehind = message.Behind
	return message.Behind && c.betweenTurns()
}

// finishWriteBeforeGap keeps the Stop hook waiting while a message is being put behind others.
func (c *claude) finishWriteBeforeGap(ctx context.Context) {
	c.await(ctx, gapPatience, func() bool {
		return !c.writingBehind || (!c.box.writing && (c.last.outline == "" || c.last.heard || c.last.taken || c.last.back))
	})
}
