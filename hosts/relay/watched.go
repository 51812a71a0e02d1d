package relay

import (
	"context"
	"sync"
	"time"
)

// watched is a value that goroutines change and wait on.
type watched[T any] struct {
	mu      sync.Mutex
	value   T
	changed chan struct{}
}

func (w *watched[T]) change(edit func(*T)) {
	w.try(func(value *T) bool { edit(value); return true })
}

// try runs step under the lock. If step declines, it returns a channel that closes at the next change.
func (w *watched[T]) try(step func(*T) bool) <-chan struct{} {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !step(&w.value) {
		return w.next()
	}
	if w.changed != nil {
		close(w.changed)
		w.changed = nil
	}
	return nil
}

func (w *watched[T]) next() <-chan struct{} {
	if w.changed == nil {
		w.changed = make(chan struct{})
	}
	return w.changed
}

// get returns the value and a channel that closes at its next change.
func (w *watched[T]) get() (T, <-chan struct{}) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.value, w.next()
}

// await runs step at every change until it reports true.
func (w *watched[T]) await(ctx context.Context, step func(*T) bool) error {
	for changed := w.try(step); changed != nil; changed = w.try(step) {
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
