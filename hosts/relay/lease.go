package relay

import (
	"context"
	"fmt"
)

// Lease is a hold on the human's input, which is replayed in order when the lease ends.
// The relay rolls it back if the connection dies or no Write comes for five seconds.
type Lease struct {
	client *Client
	id     uint64
}

// Write hands w.Data to the program as a write of its own, after the program has read all earlier input.
// With no Data it only renews the lease, and leaves the rollback and the mark as they are.
//
// After ErrNotReading either nothing of w took effect, or all did and the rest of a long Data follows
// when the program reads again. Rollback is right in both cases.
func (l *Lease) Write(ctx context.Context, w Write) error {
	return l.call(ctx, request{Op: opWrite, Write: w})
}

// Release forgets the rollback and lets the human's input go on.
func (l *Lease) Release() error { return l.call(context.Background(), request{Op: opRelease}) }

// Rollback plays the rollback and lets the human's input go on.
// After ErrNotReading that still happens, once the program reads again.
func (l *Lease) Rollback() error { return l.call(context.Background(), request{Op: opRollback}) }

func (l *Lease) call(ctx context.Context, req request) error {
	if gone := context.Cause(l.client.alive); gone != nil {
		return fmt.Errorf("%w: %w", ErrLeaseEnded, gone)
	}
	req.Lease = l.id
	return l.client.call(ctx, req)
}
