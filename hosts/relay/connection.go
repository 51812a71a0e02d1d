package relay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"
)

const (
	// leaseTime is how long a lease lasts without a write.
	leaseTime = 5 * time.Second
	// burstGap lets a program that reads for as long as there is input finish with one burst before the next.
	burstGap = 15 * time.Millisecond
	// acceptAgain is the pause after a failure such as running out of file descriptors.
	acceptAgain = 100 * time.Millisecond
)

// connection is the relay's side of one Client.
type connection struct {
	relay *relay
	conn  net.Conn

	sending sync.Mutex
	encoder *json.Encoder
	stale   <-chan struct{} // closes when the State last sent is out of date

	// The lease belongs to the goroutine of work.
	lease    uint64
	wrote    bool
	rollback [][]byte
	expiry   <-chan time.Time
}

// serveClients returns when the listener is closed and all connections have ended.
func (r *relay) serveClients(listener net.Listener) {
	var connections sync.WaitGroup
	defer connections.Wait()
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			time.Sleep(acceptAgain)
			continue
		}
		connections.Go((&connection{relay: r, conn: conn, encoder: json.NewEncoder(conn)}).serve)
	}
}

func (c *connection) serve() {
	c.send(message{Version: version})
	ctx, cancel := context.WithCancel(context.Background())
	requests, spoken := make(chan request, 64), make(chan struct{})
	read := background(func() {
		defer cancel()
		c.read(requests, sync.OnceFunc(func() { close(spoken) }))
	})
	if c.relay.seat.take(ctx, c.conn, spoken) {
		defer c.relay.seat.leave()
		pushed := background(func() { c.push(ctx) })
		c.work(ctx, requests)
		_ = c.conn.Close()
		<-pushed
	}
	_ = c.conn.Close()
	<-read
}

// read returns when the connection ends, or brings something that is no request.
func (c *connection) read(requests chan<- request, spoke func()) {
	for decoder := json.NewDecoder(c.conn); ; {
		var req request
		if decoder.Decode(&req) != nil || req.Op == "" {
			return
		}
		spoke()
		if req.Op == opStop { // never behind a write that waits
			c.relay.stop()
			c.send(message{ID: req.ID})
			continue
		}
		requests <- req
	}
}

func (c *connection) send(msg message) {
	c.sending.Lock()
	defer c.sending.Unlock()
	_ = c.encoder.Encode(msg) // a dead connection shows at the next read
}

// push sends the State at every change. A slow client skips some.
func (c *connection) push(ctx context.Context) {
	running, cancel := c.relay.whileRunning(ctx)
	defer cancel()
	_ = c.relay.keyboard.awaitRollback(running)
	for ctx.Err() == nil {
		select {
		case <-c.sendState():
		case <-ctx.Done():
		}
	}
}

// sendState brings the client up to date, and returns a channel that closes when it no longer is.
func (c *connection) sendState() <-chan struct{} {
	c.sending.Lock()
	defer c.sending.Unlock()
	state, stale := c.relay.state.get()
	if stale != c.stale {
		c.stale = stale
		_ = c.encoder.Encode(message{State: &state})
		if state.Exit != nil {
			_ = c.conn.Close()
		}
	}
	return stale
}

// work answers requests in order, and rolls back a lease that the client has left.
func (c *connection) work(ctx context.Context, requests <-chan request) {
	defer c.abandon()
	running, cancel := c.relay.whileRunning(ctx)
	defer cancel()
	for ctx.Err() == nil {
		select {
		case req := <-requests:
			// Not from this goroutine: a client that has stopped reading must not keep its lease from ending.
			go c.answer(req, c.handle(running, req))
		case <-c.expiry:
			c.abandon()
		case <-ctx.Done():
		}
	}
}

func (c *connection) answer(req request, err error) {
	if req.Op == opHold {
		c.sendState() // the holder needs the state of that moment
	}
	c.send(message{ID: req.ID, Failure: failureOf(err)})
}

func (c *connection) handle(ctx context.Context, req request) error {
	switch req.Op {
	case opClaim:
		return nil
	case opStart:
		return c.relay.start(req.Program)
	case opHold:
		return c.hold(ctx, req.ID)
	case opWrite, opRelease, opRollback:
		if c.lease == 0 || req.Lease != c.lease || ctx.Err() != nil {
			return ErrLeaseEnded
		}
		if req.Op == opWrite {
			return c.write(ctx, req.Write)
		}
		if req.Op == opRelease {
			c.rollback = nil
		}
		c.end(c.bursts())
		return within(ctx, readPatience, c.relay.keyboard.awaitWritten)
	default:
		return fmt.Errorf("this relay cannot %q", req.Op)
	}
}

func (c *connection) hold(ctx context.Context, id uint64) error {
	c.abandon()
	if state, _ := c.relay.state.get(); state.PID == 0 || ctx.Err() != nil {
		return ErrNotRunning
	}
	if err := c.relay.keyboard.hold(ctx); err != nil {
		return err
	}
	c.lease, c.expiry = id, time.After(leaseTime)
	return nil
}

func (c *connection) write(ctx context.Context, w Write) error {
	defer func() { c.expiry = time.After(leaseTime) }()
	if len(w.Data) == 0 {
		return nil
	}
	if err := within(ctx, readPatience, c.relay.keyboard.awaitIdle); err != nil {
		return err
	}
	c.rollback, c.wrote = w.Rollback, true
	if w.Mark != "" {
		c.relay.state.change(func(s *State) { s.Mark = w.Mark })
	}
	return c.relay.keyboard.write(ctx, w.Data)
}

func (c *connection) bursts() []entry {
	entries := make([]entry, len(c.rollback))
	for i, burst := range c.rollback {
		entries[i] = clientEntry(burst)
		entries[i].settle = burstGap
	}
	return entries
}

// abandon rolls back any lease for a client that no longer watches the screen, so it pauses instead:
// for the last write to take effect, and for the next client to see the rollback's.
func (c *connection) abandon() {
	if c.lease == 0 {
		return
	}
	settle := entry{client: true, settle: settleTime}
	var entries []entry
	if c.wrote {
		entries = append(entries, settle)
	}
	if len(c.rollback) > 0 {
		entries = append(append(entries, c.bursts()...), settle)
	}
	c.end(entries)
}

func (c *connection) end(first []entry) {
	c.relay.keyboard.release(first)
	c.lease, c.wrote, c.rollback, c.expiry = 0, false, nil, nil
}
