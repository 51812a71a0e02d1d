package ledger

import (
	"sync"

	"kaiwu/engine/store"
)

// Claims says which message each of Claude's records belongs to. A record belongs to one message at most.
// It is safe for concurrent use, because the log shows the claims too.
type Claims struct {
	mu     sync.RWMutex
	owners map[string]string
}

// Add takes claims that were stored.
func (c *Claims) Add(claims ...store.Claim) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.owners == nil {
		c.owners = make(map[string]string, len(claims))
	}
	for _, claim := range claims {
		c.owners[claim.Record] = claim.Message
	}
}

// Owner returns the id of the message that has claimed the record, or nothing.
func (c *Claims) Owner(record string) string {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.owners[record]
}

// Dropped reports whether the message left the ledger without running: the user discarded it, or pulled it back.
func (c *Claims) Dropped(message string) bool { return c.Owner(droppedRecord(message)) != "" }

// droppedRecord is what such a message claims in place of a record of Claude's.
func droppedRecord(message string) string { return "dropped " + message }
