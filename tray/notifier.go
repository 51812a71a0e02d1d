package tray

import (
	"context"
	"time"
)

// withdrawPatience is how long quitting waits for the notifications to be taken back.
const withdrawPatience = time.Second

// Notifier keeps the desktop's notifications in step with the sessions.
type Notifier struct {
	act func(Action)
	// send shows a notification where Kaiwu has no way of its own. It is given no text from a session.
	send func(title, body string)

	watcher watcher
	wanted  chan []notice
	stop    context.CancelFunc
	stopped chan struct{}
}

// NewNotifier starts a notifier. Clicks reach act on another goroutine.
func NewNotifier(act func(Action), send func(title, body string)) *Notifier {
	ctx, stop := context.WithCancel(context.Background())
	n := &Notifier{act: act, send: send, wanted: make(chan []notice, 1), stop: stop, stopped: make(chan struct{})}
	go func() {
		defer close(n.stopped)
		n.follow(ctx)
	}()
	return n
}

// Show takes the next state, without waiting for the desktop. It is for one goroutine.
func (n *Notifier) Show(state State) { replace(n.wanted, n.watcher.step(state)) }

// Close withdraws the notifications, whose buttons would do nothing from now on.
func (n *Notifier) Close() {
	n.stop()
	select {
	case <-n.stopped:
	case <-time.After(withdrawPatience):
	}
}
