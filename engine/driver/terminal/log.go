package terminal

import "kaiwu/engine/driver"

// tellLog puts the conversation into the next report.
func (c *claude) tellLog() {
	c.untold.Log = &driver.Log{Recorded: c.files.recorded, Streaming: c.streams.entries()}
}
