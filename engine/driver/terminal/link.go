package terminal

import (
	"context"
	"errors"
	"sync"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/hooks"
	"kaiwu/engine/claude/screen"
	"kaiwu/hosts"
	"kaiwu/hosts/relay"
)

// The pause before a relay is dialled again doubles from the first of these to the second.
const (
	shortestRedial = 5 * time.Millisecond
	longestRedial  = time.Second
)

// linkHearer is told, under the lock, what comes over a link.
type linkHearer interface {
	// hearFrame takes a frame. afterBreak marks the first one after a time in which no engine was connected.
	hearFrame(frame relay.State, view screen.View, afterBreak bool)
	// hearOfNoLink says that the relay lives, and that this engine has never reached it.
	hearOfNoLink()
}

// link keeps the connection to the relay.
type link struct {
	guard    *guard
	terminal hosts.Terminal
	adopted  bool
	hearer   linkHearer
	// inUse is taken for each use of the keyboard, and for each new connection.
	inUse chan struct{}

	// client is nil until the first frame.
	client *relay.Client
	// problem says why there is no connection, and is nil while there is one.
	problem *api.Problem
}

// keep follows the relay for as long as its process lives: a lost connection is no sign of Claude's end.
// opened is the connection of a relay that this engine has just started, and otherwise nil.
// It returns how Claude ended, if the relay has said so.
func (l *link) keep(opened *relay.Client) (exit *relay.Exit) {
	var err error
	if opened != nil {
		exit, err = l.follow(opened, nil)
	} else {
		exit, err = l.redial()
	}
	for pause := shortestRedial; err != nil && l.terminal.Relay().Alive(); pause = min(2*pause, longestRedial) {
		l.lose(err)
		select {
		case <-time.After(pause):
		case <-l.guard.life.Done():
			return nil
		}
		if errors.Is(err, relay.ErrTooNew) {
			continue // it will not get any older
		}
		dialled := time.Now()
		if exit, err = l.redial(); time.Since(dialled) > longestRedial {
			pause = shortestRedial
		}
	}
	return exit
}

// take waits until nobody else uses the link. Call release afterwards; more calls of it do nothing.
func (l *link) take(ctx context.Context) (release func(), err error) {
	select {
	case l.inUse <- struct{}{}:
		return sync.OnceFunc(func() { <-l.inUse }), nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (l *link) redial() (*relay.Exit, error) {
	// A write that lost its connection must be over before the relay's mark can say what became of it.
	release, err := l.take(l.guard.life)
	if err != nil {
		return nil, err
	}
	defer release()
	client, err := l.terminal.Dial(l.guard.life)
	if err != nil {
		return nil, err
	}
	return l.follow(client, release)
}

// follow takes in one connection's frames, and returns no error once Claude is gone.
// caughtUp is given for a connection that comes after a break, and is called once its first frame has been heard.
func (l *link) follow(client *relay.Client, caughtUp func()) (*relay.Exit, error) {
	defer client.Close()
	for {
		frame, err := client.Next(l.guard.life)
		// The last engine may have ended between opening the terminal and starting Claude in it.
		if err != nil || frame.Exit != nil || (l.adopted && frame.PID == 0) {
			return frame.Exit, err
		}
		if frame.PID == 0 {
			continue
		}
		view := screen.Read(frame.Grid)
		l.guard.update(func() {
			afterBreak := l.client != client && caughtUp != nil
			l.client, l.problem = client, nil
			if l.hearer.hearFrame(frame, view, afterBreak); afterBreak {
				caughtUp()
			}
		})
	}
}

func (l *link) lose(cause error) {
	problem := api.LinkLost.With(api.Args{Path: l.terminal.Socket})
	if errors.Is(cause, relay.ErrTooNew) {
		problem = api.RelayTooNew.Err()
	}
	l.guard.update(func() {
		if l.problem = problem; l.client == nil {
			l.hearer.hearOfNoLink()
		}
	})
}

// tried reports whether the first attempt to reach the relay has succeeded or failed.
func (l *link) tried() bool { return l.client != nil || l.problem != nil }

// awaitFirstTry keeps back a hook that reaches an engine which has only just started.
func (l *link) awaitFirstTry(ctx context.Context) {
	l.guard.await(context.WithoutCancel(ctx), hooks.GuardTime, l.tried)
}

// askToStop reports whether the relay has agreed to end Claude.
func (l *link) askToStop(ctx context.Context) bool {
	l.guard.await(ctx, stopPatience, l.tried)
	client := look(l.guard, func() *relay.Client { return l.client })
	return client != nil && client.Stop(ctx) == nil
}
