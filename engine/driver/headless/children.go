package headless

import (
	"context"
	"slices"
	"sync"

	"kaiwu/internal/tether"
)

// children are the processes of Claude's that may still run, or have something of theirs running.
type children struct {
	// lockFile is held for as long as any of them lives, even one that an earlier engine started.
	lockFile string
	all      []*tether.Child
	// reading counts those whose output has not been read to its end.
	reading sync.WaitGroup
}

func (c *children) add(child *tether.Child) {
	c.all = append(slices.DeleteFunc(c.all, releaseIfGone), child)
	c.reading.Add(1)
}

func releaseIfGone(child *tether.Child) bool {
	select {
	case <-child.Gone:
		child.Cut()
		return true
	default:
		return false
	}
}

// cut ends them all.
func (c *children) cut() {
	for _, child := range c.all {
		child.Cut()
	}
}

// awaitGone is called outside Update, once no more can be added.
func (c *children) awaitGone(ctx context.Context) {
	if len(c.all) == 0 { // an earlier engine's may be left
		tether.AwaitGone(ctx, c.lockFile)
	}
	gone := make(chan struct{})
	go func() {
		for _, child := range c.all {
			<-child.Gone
		}
		c.reading.Wait()
		close(gone)
	}()
	select {
	case <-gone:
	case <-ctx.Done():
	}
}
