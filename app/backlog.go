package app

import (
	"sync"

	"kaiwu/engine/api"
)

// backlog joins the changes to a conversation that come while the UI thread is busy.
// A long reply is laid out whole for each, so one by one the window would fall ever further behind.
type backlog struct {
	mu     sync.Mutex
	change *api.LogChange
}

// add reports whether the backlog was empty, so that nobody is yet coming to take it.
func (b *backlog) add(next api.LogChange) (first bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if first = b.change == nil; !first && next.From > b.change.From {
		next.From, next.Entries = b.change.From, append(b.change.Entries[:next.From-b.change.From], next.Entries...)
	}
	b.change = &next
	return first
}

func (b *backlog) take() api.LogChange {
	b.mu.Lock()
	defer b.mu.Unlock()
	change := *b.change
	b.change = nil
	return change
}
