package ledger

import (
	"fmt"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/transcript"
	"kaiwu/engine/driver"
	"kaiwu/engine/evidence"
)

// claude stands for Claude and its runtime, so that a test decides when each of their steps happens.
// Real Claude never allows that; the scenarios show that its evidence is read rightly.
type claude struct {
	// terminal is false for a Claude that ends with the engine.
	terminal bool
	now      *time.Time
	// ownMode is the one that the user has chosen for the session.
	mode, ownMode api.Mode
	busy          bool
	obstacle      api.Reason
	keys          uint64
	queue         []prompt
	// submittedUpTo is the relay's mark.
	submittedUpTo time.Time

	// written is the transcript, and unwritten what Claude has yet to add. gaps means that a record was never written.
	written, unwritten []evidence.Record
	records            int
	gaps               bool
	ran                []run
}

// prompt is a message, or with no id, one of the user's own.
type prompt struct{ id, text string }

type run struct {
	prompt
	mode, ownMode api.Mode
}

func (c *claude) status() driver.Status {
	return driver.Status{Ready: true, Busy: c.busy, ShowsQueue: len(c.queue) > 0, Obstacle: c.obstacle, Controls: api.Controls{Mode: c.mode}}
}

func (c *claude) handed(p prompt) evidence.Handed {
	return evidence.Handed{Message: p.id, Text: p.text, Words: transcript.WordsOf(p.text), Typed: c.terminal, Keys: c.keys, InTurn: c.busy}
}

func (c *claude) record(kind evidence.RecordKind, p prompt) {
	c.records++
	c.unwritten = append(c.unwritten, evidence.Record{
		Kind: kind, ID: fmt.Sprint("record ", c.records), Time: *c.now, Text: p.text, Words: transcript.WordsOf(p.text),
	})
}

func (c *claude) submit(p prompt) {
	switch c.queue = append(c.queue, p); {
	case !c.terminal:
		c.record(evidence.Received, p)
	case c.busy:
		c.record(evidence.Enqueued, p)
	}
	c.busy = true // it runs only once its hooks have, which can take any time
}

func (c *claude) runNext() {
	if len(c.queue) > 0 {
		c.ran, c.queue = append(c.ran, run{c.queue[0], c.mode, c.ownMode}), c.queue[1:]
		c.record(evidence.Ran, c.ran[len(c.ran)-1].prompt)
	}
}

func (c *claude) endTurn() { c.busy = len(c.queue) > 0 }

// write adds the next records to the transcript, and returns them.
func (c *claude) write(count int) []evidence.Evidence {
	from := len(c.written)
	c.written, c.unwritten = append(c.written, c.unwritten[:count]...), c.unwritten[count:]
	return c.read(from)
}

func (c *claude) read(from int) (news []evidence.Evidence) {
	for _, record := range c.written[from:] {
		record.Keys = c.keys
		news = append(news, record)
	}
	return news
}
