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
