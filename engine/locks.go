package engine

import "sync"

// locks has one lock for each key, so that slow work for one session or conversation holds up no other.
// The zero value is ready for use, and a lock that nobody holds takes no memory.
type locks struct {
	// held maps a key to a channel that closes when it is unlocked.
	held sync.Map
}

func (l *locks) lock(key string) (unlock func()) {
	unlocked := make(chan struct{})
	for {
		holder, taken := l.held.LoadOrStore(key, unlocked)
		if !taken {
			return func() {
				l.held.Delete(key)
				close(unlocked)
			}
		}
		<-holder.(chan struct{})
	}
}
