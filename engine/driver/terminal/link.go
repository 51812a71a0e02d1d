package terminal

import (
	"kaiwu/engine/api"
	"kaiwu/engine/claude/screen"
	"kaiwu/hosts/process"
	"kaiwu/hosts/relay"
)

// link is the state of the connection to the relay.
type link struct {
	// problem says why there is no connection, and is nil while there is one.
	problem *api.Problem
}

// follow takes the relay's frames until the process ends. first runs with the first frame.
func (c *claude) follow(client *relay.Client, first func()) {
	defer client.Close()
	for {
		frame, err := client.Next(c.ctx)
		if err != nil || frame.Exit != nil || (c.adopted && frame.PID == 0) {
			c.finish(frame.Exit)
			return
		}
		if frame.PID == 0 {
			continue
		}
		view := screen.Read(frame.Grid)
		c.update(func() {
			typed := frame.Keys != c.frame.Keys
			c.frame, c.view = frame, view
			c.frames++
			if c.relay == nil {
				c.relay, c.process = client, process.Identify(frame.PID)
				c.watchStatus()
				first()
			} else if typed {
				c.handHiddenRequestsToTerminal()
			}
			c.readControlsOnScreen()
		})
	}
}
