package terminal

func (c *claude) tellLog() { c.observer.Log(c.files.recorded, c.streams.entries()) }
