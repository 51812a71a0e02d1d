package relay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"sync"
	"sync/atomic"

	"kaiwu/internal/socket"
)

// Client is a connection to a relay, safe for concurrent use. A relay serves only its newest Client.
type Client struct {
	conn    net.Conn
	lastID  atomic.Uint64
	outbox  watched[[]request]
	inbox   watched[inbox]
	alive   context.Context
	hangUp  context.CancelCauseFunc
	answers sync.Map // request id to chan error
}

type inbox struct {
	state  State
	unread bool
	gone   error
}

// Dial connects to the relay at path. It does not wait for the relay, which may be stopped for a while.
func Dial(ctx context.Context, path string) (*Client, error) {
	conn, err := socket.Dial(ctx, path)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrGone, err)
	}
	return NewClient(conn), nil
}

// NewClient speaks to the relay at the other end of conn.
func NewClient(conn net.Conn) *Client {
	c := &Client{conn: conn}
	c.alive, c.hangUp = context.WithCancelCause(context.Background())
	c.post(request{ID: c.lastID.Add(1), Op: opClaim})
	go c.transmit()
	go func() {
		err := c.receive()
		_ = conn.Close()
		c.hangUp(err)
		c.inbox.change(func(in *inbox) { in.gone = err })
	}()
	return c
}

// Close ends the connection. The relay rolls back any lease, and the program runs on.
func (c *Client) Close() { _ = c.conn.Close() }

// Start runs the program. After an error the relay still waits for one.
func (c *Client) Start(ctx context.Context, program Program) error {
	return c.unlessExited(c.call(ctx, request{Op: opStart, Program: program}))
}

// Stop begins to end the program and all that it started. The Exit arrives through Next.
func (c *Client) Stop(ctx context.Context) error {
	return c.unlessExited(c.call(ctx, request{Op: opStop}))
}

// unlessExited forgives a relay that reported the exit and left before it answered.
func (c *Client) unlessExited(err error) error {
	if in, _ := c.inbox.get(); errors.Is(err, ErrGone) && in.state.Exit != nil {
		return nil
	}
	return err
}

// Next waits for a State that it has not returned yet, and returns the latest.
// The first one comes once any rollback has been played.
func (c *Client) Next(ctx context.Context) (State, error) {
	var got inbox
	err := c.inbox.await(ctx, func(in *inbox) bool {
		got, in.unread = *in, false
		return got.unread || got.gone != nil
	})
	if err != nil || got.unread {
		return got.state, err
	}
	return State{}, got.gone
}

// Hold keeps the human's input back, and returns once the program has read what came before.
// A lease that is still open is rolled back first.
func (c *Client) Hold(ctx context.Context) (*Lease, State, error) {
	lease := &Lease{client: c, id: c.lastID.Add(1)}
	if err := c.call(ctx, request{ID: lease.id, Op: opHold}); err != nil {
		if ctx.Err() != nil {
			c.post(request{ID: c.lastID.Add(1), Op: opRelease, Lease: lease.id}) // it may yet be granted
		}
		return nil, State{}, err
	}
	in, _ := c.inbox.get()
	return lease, in.state, nil
}

func (c *Client) call(ctx context.Context, req request) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if req.ID == 0 {
		req.ID = c.lastID.Add(1)
	}
	answer := make(chan error, 1)
	c.answers.Store(req.ID, answer)
	defer c.answers.Delete(req.ID)
	c.post(req)
	select {
	case err := <-answer:
		return err
	case <-ctx.Done():
		return ctx.Err()
	case <-c.alive.Done():
		if len(answer) > 0 {
			return <-answer
		}
		return context.Cause(c.alive)
	}
}

// post queues a request, so that a relay that does not read blocks no caller.
func (c *Client) post(req request) {
	c.outbox.change(func(queue *[]request) { *queue = append(*queue, req) })
}

func (c *Client) transmit() {
	encoder := json.NewEncoder(c.conn)
	var batch []request
	take := func(queue *[]request) bool {
		batch, *queue = *queue, nil
		return len(batch) > 0
	}
	for c.outbox.await(c.alive, take) == nil {
		for _, req := range batch {
			if encoder.Encode(req) != nil {
				return // receive still has the relay's last words to read
			}
		}
	}
}

func (c *Client) receive() error {
	decoder := json.NewDecoder(c.conn)
	for {
		var msg message
		if err := decoder.Decode(&msg); err != nil {
			return ErrGone
		}
		if msg.Version > version {
			return ErrTooNew
		}
		if msg.State != nil {
			c.inbox.change(func(in *inbox) { in.state, in.unread = *msg.State, true })
		}
		waiting, _ := c.answers.LoadAndDelete(msg.ID)
		if answer, ok := waiting.(chan error); ok {
			answer <- msg.Failure.err()
		}
	}
}
