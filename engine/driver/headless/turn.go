package headless

import (
	"os"
	"path/filepath"

	"kaiwu/engine/claude/stream"
)

// turn is what Claude's output says of the lead's work.
type turn struct {
	// running lasts from a turn's first line to its last. working also spans the gap
	// before a turn from Claude's own queue, but background work as well.
	running, working bool
	ended            int
	// lastRecord is the id of the newest record, until the transcript has it.
	lastRecord string
	garbled    bool
}

// InTurn reports whether Claude runs a turn of the lead's, or is about to.
func (c *Claude) InTurn() bool { return c.turn.running || (c.turn.working && len(c.tasks) == 0) }

// TurnsEnded counts the turns that have ended.
func (c *Claude) TurnsEnded() int { return c.turn.ended }

func (c *Claude) followTurn(event stream.Event) {
	switch event.Kind {
	case stream.Working:
		c.turn.working = true
	case stream.Resting:
		c.turn.working = false
		c.endTurn()
	case stream.Started:
		c.turn.running = true
	case stream.TurnBegan:
		c.turn.running, c.turn.garbled = true, false
		_ = os.WriteFile(c.turnFile(), nil, 0o600) // at worst, a notice is missed
	case stream.TurnEnded:
		c.endTurn()
	case stream.Finished:
		if c.record.reader == nil || !c.record.reader.Has(event.ID) {
			c.turn.lastRecord = event.ID
		}
	case stream.TaskBegan:
		c.tasks[event.ID] = event.Text
	case stream.TaskEnded:
		delete(c.tasks, event.ID)
	}
}

func (c *Claude) endTurn() {
	if c.turn.running {
		c.turn.running = false
		c.turn.ended++
		_ = os.Remove(c.turnFile())
	}
}

// turnFile exists while a turn runs, so that a later engine can tell that one was cut off.
func (c *Claude) turnFile() string { return filepath.Join(c.Files, "turn") }
