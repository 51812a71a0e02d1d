package tray

import (
	"context"
	"time"

	"kaiwu/tray/banners"
)

// withdrawPatience is how long quitting waits for the notifications to be taken back.
const withdrawPatience = time.Second

// Sender is the app, as macOS and Windows know it.
type Sender struct {
	banners.App
	// Fallback shows a notification if the system's centre cannot be reached. It may use a script, so it is given no text from a session.
	Fallback func(title, body string)
}

// Notifier keeps the desktop's notifications in step with the sessions.
type Notifier struct {
	act     func(Action)
	watcher watcher
	wanted  chan []notice
	stop    context.CancelFunc
	stopped chan struct{}
}

// NewNotifier starts a notifier. Clicks reach act on another goroutine.
func NewNotifier(act func(Action), sender Sender) *Notifier {
	ctx, stop := context.WithCancel(context.Background())
	n := &Notifier{act: act, wanted: make(chan []notice, 1), stop: stop, stopped: make(chan struct{})}
	follow := n.connect(sender)
	go func() {
		defer close(n.stopped)
		follow(ctx)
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
