package headless

import (
	"context"
	"os"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
)

// gonePatience bounds the wait for processes that the kernel may be keeping.
const gonePatience = 10 * time.Second

// End is called outside Update. It ends all processes and tells the observer; of several calls, the first one's exit counts.
func (c *Claude) End(exit driver.Exit) {
	first := false
	c.Update(func() {
		first, c.ending = !c.ending, true
		c.children.cut()
	})
	if !first {
		return
	}
	ctx, cancel := context.WithTimeout(c.ctx, gonePatience)
	defer cancel()
	c.children.awaitGone(ctx)
	gone := ctx.Err() == nil

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ctx.Err() != nil {
		return
	}
	c.Conversation.Follow(c.Status.Conversation, c.Status.Transcript)
	if c.Conversation.Settle(); gone {
		c.Reporter.Add(c.proofAtEnd())
	}
	c.MarkIfCutOff()
	if !exit.Unusable { // the next runtime gets the same arguments, which may name a file there
		_ = os.RemoveAll(c.Files)
	}
	c.Reporter.Tell()
	c.Observer.Exited(exit)
	c.letGo()
}

// MarkIfCutOff adds a notice if a process has ended in the middle of a turn.
func (c *Claude) MarkIfCutOff() {
	if c.Turns.marks.takeCutOff() {
		c.Observer.Notice(api.NoticeCutOff.Err())
	}
}

// Stop implements driver.Process.
func (c *Claude) Stop(ctx context.Context) error {
	go c.End(driver.Exit{})
	select {
	case <-c.ctx.Done():
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Leave implements driver.Process. The next engine settles what is left, just as if this one had been killed.
func (c *Claude) Leave() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.letGo()
}

func (c *Claude) letGo() {
	c.cancel()
	c.children.cut()
	c.Conversation.close()
}

// Done closes at the end. It can be called anywhere.
func (c *Claude) Done() <-chan struct{} { return c.ctx.Done() }

// Abandon is for a start that failed. It is called outside Update.
func (c *Claude) Abandon() {
	c.Leave()
	_ = os.RemoveAll(c.Files)
}
