package terminal

import (
	"errors"
	"reflect"
	"sync"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/screen"
	"kaiwu/engine/claude/status"
	"kaiwu/hosts/process"
	"kaiwu/hosts/relay"
)

// The pause before a relay is dialled again doubles from the first of these to the second.
const (
	shortestRedial = 5 * time.Millisecond
	longestRedial  = time.Second
)

// link is the state of the connection to the relay.
type link struct {
	// problem says why there is no connection, and is nil while there is one.
	problem *api.Problem
	// finishing lets only one of those who see the end of Claude clean up after it.
	finishing sync.Once
}

// keepLinked follows the relay for as long as its process lives. A lost connection is no sign of Claude's end.
// opened is the connection of a relay that this engine has just started, and otherwise nil.
func (c *claude) keepLinked(opened *relay.Client) {
	var exit *relay.Exit
	var err error
	if opened != nil {
		exit, err = c.follow(opened, func() {})
	} else {
		exit, err = c.redial()
	}
	for pause := shortestRedial; err != nil && c.handle.Terminal.Relay().Alive(); pause = min(2*pause, longestRedial) {
		c.loseLink(err)
		select {
		case <-time.After(pause):
		case <-c.ctx.Done():
			return
		}
		if errors.Is(err, relay.ErrTooNew) {
			continue // it will not get any older
		}
		dialled := time.Now()
		if exit, err = c.redial(); time.Since(dialled) > longestRedial {
			pause = shortestRedial
		}
	}
	c.finish(exit)
}

func (c *claude) redial() (*relay.Exit, error) {
	// A write that lost its connection must be over before the relay's mark can say what became of it.
	select {
	case c.hand <- struct{}{}:
	case <-c.ctx.Done():
		return nil, c.ctx.Err()
	}
	letGo := sync.OnceFunc(func() { <-c.hand })
	defer letGo()
	client, err := c.handle.Terminal.Dial(c.ctx)
	if err != nil {
		return nil, err
	}
	return c.follow(client, func() {
		c.catchUp()
		letGo()
	})
}

// follow takes one connection's frames, and runs first with the first of them. It returns no error once Claude is gone.
func (c *claude) follow(client *relay.Client, first func()) (*relay.Exit, error) {
	defer client.Close()
	for {
		frame, err := client.Next(c.ctx)
		// The last engine may have ended between opening the terminal and starting Claude in it.
		if err != nil || frame.Exit != nil || (c.adopted && frame.PID == 0) {
			return frame.Exit, err
		}
		if frame.PID == 0 {
			continue
		}
		view := screen.Read(frame.Grid)
		c.update(func() {
			typed := frame.Keys != c.frame.Keys
			c.frame, c.view = frame, view
			c.frames++
			earlier := c.relay
			c.relay, c.link.problem = client, nil
			if earlier == nil {
				c.process = process.Identify(frame.PID)
				c.watchStatus()
			} else if typed {
				c.handHiddenRequestsToTerminal()
			}
			if earlier != client {
				first()
			}
			c.readControlsOnScreen()
		})
	}
}

func (c *claude) loseLink(cause error) {
	problem := api.LinkLost.With(api.Args{Path: c.handle.Terminal.Socket})
	if errors.Is(cause, relay.ErrTooNew) {
		problem = api.RelayTooNew.Err()
	}
	c.update(func() {
		if c.link.problem = problem; c.relay == nil {
			c.tellUnlinked()
		}
	})
}

// tellUnlinked reports what Claude's own status file says. Before the first frame no other conclusions are drawn.
func (c *claude) tellUnlinked() {
	now := c.status()
	if own, found := status.Of(c.handle.ClaudeDir, c.handle.Terminal.Relay().PID, c.handle.Started); found {
		now.PID, now.Ready, now.Busy = own.PID, true, own.Activity != status.Idle
	}
	if !reflect.DeepEqual(now, c.told) {
		c.told = now
		c.observer.Status(now)
	}
}
