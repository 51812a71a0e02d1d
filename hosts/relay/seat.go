package relay

import (
	"context"
	"net"
)

// seat is the place of the relay's one client. Only a connection that makes a request can take it from another,
// so a stray one disturbs nobody. A silent one gets it when it is free, since older clients wait for a State first.
type seat struct {
	holder watched[net.Conn]
}

// take reports whether conn got the seat before ctx ended. Once spoken has closed, it hangs up on the holder.
func (s *seat) take(ctx context.Context, conn net.Conn, spoken <-chan struct{}) bool {
	for {
		var present net.Conn
		changed := s.holder.try(func(holder *net.Conn) bool {
			if present = *holder; present == nil {
				*holder = conn
			}
			return present == nil
		})
		if changed == nil {
			return true
		}
		for ready := spoken; changed != nil; {
			select {
			case <-ready:
				_ = present.Close()
				ready = nil
			case <-changed:
				changed = nil
			case <-ctx.Done():
				return false
			}
		}
	}
}

// leave is called once the holder's lease has ended.
func (s *seat) leave() { s.holder.change(func(holder *net.Conn) { *holder = nil }) }
