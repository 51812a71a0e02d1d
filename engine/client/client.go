// Package client is how every program reaches the engine. It dials, starts an engine if none runs, asks again when
// one dies or is replaced, and mirrors the sessions and settings.
package client

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net"
	"os"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/homedir"
	"kaiwu/internal/socket"
)

// An engine that is dying may still take a connection or two, so a call is tried several times, with growing pauses.
const (
	retries    = 5
	retryPause = 50 * time.Millisecond
)

// Client reaches the engine of one home. Give it to a method: api.Show.Call(ctx, client, ref).
type Client struct {
	Home homedir.Home
	// Program is the kaiwu executable that is started when no engine runs.
	// Without it such calls fail with api.EngineNotRunning.
	Program string
	// Version is that of Program. With it, a call replaces an older engine that has nothing under way.
	Version string
}

// IfRunning returns a client of the same home that neither starts nor replaces an engine.
func (c *Client) IfRunning() *Client { return &Client{Home: c.Home} }

// SendText stores a message under a new id, which it returns.
func (c *Client) SendText(ctx context.Context, message api.Message) (string, error) {
	if err := message.CheckText(); err != nil {
		return "", err
	}
	message.ID = api.NewMessageID()
	_, err := api.Send.Call(ctx, c, message)
	return message.ID, err
}

// progress is how far one attempt at a call came.
type progress int

const (
	unsent progress = iota
	sent            // the engine may have acted on it
	answered
)

// Exchange implements api.Transport. If the engine goes away before its first answer, the next engine
// is asked, unless that could do something twice.
func (c *Client) Exchange(ctx context.Context, call api.Call, read func(line []byte) (more bool, err error)) error {
	call.Inside = os.Getenv(api.SessionVariable)
	if !call.Follows {
		call.Offer = api.Build{Program: c.Program, Version: c.Version}
	}
	for tries := 0; ; tries++ {
		reached, err := c.attempt(ctx, call, read)
		if err != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		harmless := reached == unsent || (reached == sent && call.Repeatable())
		if again := api.EngineReplaced.Is(err) || (api.EngineGone.Is(err) && harmless); !again || tries == retries {
			return err
		}
		if !pause(ctx, time.Duration(tries)*retryPause) {
			return ctx.Err()
		}
	}
}

func (c *Client) attempt(ctx context.Context, call api.Call, read func(line []byte) (more bool, err error)) (progress, error) {
	conn, err := c.connect(ctx)
	if err != nil {
		return unsent, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()

	if err := json.NewEncoder(conn).Encode(call); err != nil {
		return sent, api.EngineGone.Because(err)
	}
	lines := bufio.NewReaderSize(conn, 64<<10)
	for reached := sent; ; reached = answered {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return reached, api.EngineGone.Because(err)
		}
		more, err := read(line)
		if api.EngineReplaced.Is(err) {
			_, _ = io.Copy(io.Discard, conn) // the old engine hangs up once the new one serves
		}
		if err != nil || !more {
			return reached, err // an engine that is stopping may answer EngineGone itself, which counts as no answer
		}
	}
}

func (c *Client) connect(ctx context.Context) (net.Conn, error) {
	conn, err := socket.Dial(ctx, c.Home.EngineSocket())
	if err == nil {
		return conn, nil
	}
	if c.Program == "" {
		return nil, api.EngineNotRunning.Err()
	}
	if err := c.startEngine(ctx); err != nil {
		return nil, err
	}
	if conn, err = socket.Dial(ctx, c.Home.EngineSocket()); err != nil {
		return nil, api.EngineGone.Because(err)
	}
	return conn, nil
}

// pause reports whether the time passed before ctx ended.
func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-time.After(length):
		return true
	case <-ctx.Done():
		return false
	}
}
