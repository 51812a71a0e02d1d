package session

import (
	"context"
	"sync/atomic"

	"kaiwu/engine/ledger"
)

// claims has at first only those that the ledger needs. The rest are read when somebody looks at the conversation.
type claims struct {
	ledger.Claims
	whole atomic.Bool
}

// Claims says which message each record of the session's conversations belongs to.
func (s *Session) Claims() (*ledger.Claims, error) {
	if !s.claims.whole.Load() {
		stored, err := s.services.Store.Claims(context.Background(), s.View().ID)
		if err != nil {
			return nil, err
		}
		s.claims.Add(stored...)
		s.claims.whole.Store(true)
	}
	return &s.claims.Claims, nil
}
