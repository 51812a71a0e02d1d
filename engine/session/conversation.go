package session

import (
	"context"
	"slices"
	"sync/atomic"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
	"kaiwu/engine/ledger"
)

// Conversation is what a session's log is made of: Claude's entries, and Kaiwu's own rows among them.
type Conversation struct {
	*state
	log atomic.Pointer[Log]
	// claims has at first only those that the ledger needs. The rest are read when somebody looks at the conversation.
	claims       ledger.Claims
	hasAllClaims atomic.Bool
}

// Log is one state of a session's conversation. It is never changed.
type Log struct {
	// live is false while no Claude runs; the conversation is then read when somebody asks.
	live                bool
	recorded, streaming []api.Entry
	// stopped means that every turn is over. Otherwise the last one is if it has come no further than the entry concluded.
	stopped   bool
	concluded string
	cutOff    []string
	// own are Kaiwu's notices and cards.
	own []api.Entry
}

// Log returns the present state. The pointer changes when the conversation does.
func (c *Conversation) Log() *Log { return c.log.Load() }

// Entries returns the conversation in that state, with Kaiwu's own rows in their places.
func (c *Conversation) Entries(log *Log) ([]api.Entry, error) {
	recorded := log.recorded
	if !log.live {
		var err error
		record := c.stored()
		if recorded, err = c.services.Runtimes[record.Runtime].History(record.Transcript); err != nil {
			return nil, err
		}
	}
	claims, err := c.Claims()
	if err != nil {
		return nil, err
	}
	last := ledger.LastOfTurn(recorded)
	entries := make([]api.Entry, 0, len(recorded)+len(log.own)+len(log.streaming))
	var notices []api.Entry
	sent := map[string]*api.Entry{}
	for i, row := range log.own {
		if row.Kind == api.UserEntry {
			sent[row.ID] = &log.own[i]
		} else {
			notices = append(notices, row)
		}
	}
	for i, entry := range recorded {
		if claims.Label(&entry); sent[entry.Message] != nil {
			entry.Text, entry.Extras = sent[entry.Message].Text, sent[entry.Message].Extras
		}
		if entry.Outcome == api.Completed && slices.Contains(log.cutOff, entry.ID) {
			entry.Outcome = api.Interrupted
		}
		if i == last {
			ledger.Conclude(&entry, log.stopped || entry.ID == log.concluded)
		}
		for ; len(notices) > 0 && notices[0].Time.Before(entry.Time); notices = notices[1:] {
			entries = append(entries, notices[0])
		}
		entries = append(entries, entry)
	}
	return append(append(entries, notices...), log.streaming...), nil
}

// follow takes what a running Claude has said. now is nil if that is as before.
func (c *Conversation) follow(now *driver.Log, turnRecorded bool) {
	before := c.log.Load()
	log := *before
	if now != nil {
		log.live, log.recorded, log.streaming = true, now.Recorded, now.Streaming
	}
	if last := ledger.LastOfTurn(log.recorded); last >= 0 && turnRecorded {
		log.concluded = log.recorded[last].ID
	}
	if now != nil || log.concluded != before.concluded {
		c.set(&log)
	}
}

// cutOff is called when Claude has ended in the middle of a turn.
func (c *Conversation) cutOff() {
	log := c.log.Load()
	if last := ledger.LastOfTurn(log.recorded); last >= 0 && log.recorded[last].Kind == api.AssistantEntry && log.recorded[last].ID != log.concluded {
		c.record.CutOff = append(latest(c.record.CutOff), log.recorded[last].ID)
	}
}

func (c *Conversation) set(log *Log) {
	next := *log
	next.own, next.stopped, next.cutOff = c.ownRows(), c.current.Load() == nil, c.record.CutOff
	c.log.Store(&next)
	c.services.Changed()
}

// ownRows returns the notices and cards of the present conversation, oldest first.
func (c *Conversation) ownRows() []api.Entry {
	rows := slices.Clone(c.record.Notices)
	for _, card := range c.cards.list {
		if card.Conversation == c.record.Conversation || card.Entry.Kind == api.UserEntry {
			rows = append(rows, card.Entry)
		}
	}
	slices.SortStableFunc(rows, func(a, b api.Entry) int { return a.Time.Compare(b.Time) })
	return rows
}

// Claims says which message each record of the session's conversations belongs to.
func (c *Conversation) Claims() (*ledger.Claims, error) {
	if !c.hasAllClaims.Load() {
		stored, err := c.services.Store.Claims(context.Background(), c.View().ID)
		if err != nil {
			return nil, err
		}
		c.claims.Add(stored...)
		c.hasAllClaims.Store(true)
	}
	return &c.claims, nil
}

// refresh makes a new Log if Kaiwu's own rows have changed.
func (c *Conversation) refresh() {
	if log := c.log.Load(); !slices.Equal(log.own, c.ownRows()) {
		c.set(log)
	}
}
