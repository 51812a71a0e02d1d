package api

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"

	"kaiwu/hosts/process"
	"kaiwu/hosts/socket"
)

// Client reaches the engine of one home. It remains only until its last users have moved to package client.
type Client struct {
	Home Home
	// Program is the kaiwu executable that is started when no engine runs.
	// Without it such calls fail with EngineNotRunning.
	Program string
	// Version is that of Program. With it, a call replaces an older engine that has nothing under way.
	Version string
}

// SendText stores a message under a new id, which it returns. If the engine dies
// before it answers, the next one is asked; the id keeps that from doubling the message.
func (c *Client) SendText(ctx context.Context, message Message) (string, error) {
	if err := message.CheckText(); err != nil {
		return "", err
	}
	message.ID = NewMessageID()
	_, err := Send.Call(ctx, c, message)
	for tries := 0; EngineGone.Is(err) && tries < 3; tries++ {
		_, err = Send.Call(ctx, c, message)
	}
	return message.ID, err
}

func (c *Client) connect(ctx context.Context) (net.Conn, error) {
	conn, err := socket.Dial(ctx, c.Home.EngineSocket())
	if err == nil {
		return conn, nil
	}
	if c.Program == "" {
		return nil, EngineNotRunning.Err()
	}
	if err := c.startEngine(ctx); err != nil {
		return nil, err
	}
	if conn, err = socket.Dial(ctx, c.Home.EngineSocket()); err != nil {
		return nil, EngineGone.Because(err)
	}
	return conn, nil
}

func (c *Client) startEngine(ctx context.Context) error {
	engine := exec.Command(c.Program, "engine", "run") //nolint:noctx // it outlives this call
	engine.Env = engineEnvironment(c.Home)
	process.Detach(engine)
	stdout, err := engine.StdoutPipe()
	if err == nil {
		err = engine.Start()
	}
	if err != nil {
		return EngineStartFailed.Because(err)
	}
	defer func() { go func() { _ = engine.Wait() }() }()
	defer context.AfterFunc(ctx, func() { _ = stdout.Close() })()

	var started Started
	if err := json.NewDecoder(stdout).Decode(&started); err != nil {
		return EngineGone.Because(err)
	}
	if started.Problem != nil {
		return started.Problem
	}
	return nil
}

// engineEnvironment keeps one caller's credentials and session out of a process that serves all callers.
func engineEnvironment(home Home) []string {
	var env []string
	for _, variable := range os.Environ() {
		private := strings.HasPrefix(variable, "ANTHROPIC_") || strings.HasPrefix(variable, "CLAUDE") ||
			strings.HasPrefix(variable, SessionVariable+"=")
		if !private {
			env = append(env, variable)
		}
	}
	return append(env, home.Environment()...)
}

// Exchange implements Transport.
func (c *Client) Exchange(ctx context.Context, call Call, read func([]byte) (bool, error)) error {
	if call.Inside = os.Getenv(SessionVariable); !call.Follows {
		call.Offer = Build{Program: c.Program, Version: c.Version}
	}
	err := c.attempt(ctx, call, read)
	if EngineReplaced.Is(err) {
		err = c.attempt(ctx, call, read)
	}
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

func (c *Client) attempt(ctx context.Context, call Call, read func([]byte) (bool, error)) error {
	conn, err := c.connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if err := json.NewEncoder(conn).Encode(call); err != nil {
		return EngineGone.Because(err)
	}
	for lines := bufio.NewReaderSize(conn, 64<<10); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return EngineGone.Because(err)
		}
		more, err := read(line)
		if EngineReplaced.Is(err) {
			_, _ = io.Copy(io.Discard, conn)
		}
		if err != nil || !more {
			return err
		}
	}
}
