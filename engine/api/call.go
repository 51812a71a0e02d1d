package api

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net"
	"os"

	fastjson "github.com/segmentio/encoding/json"
)

// SessionVariable is set, to the session's id, in the environment of every Claude that Kaiwu starts.
const SessionVariable = "KAIWU_SESSION"

// A call is one connection: the client writes a Call and the engine answers with one
// Result, or for a stream with many. Each is a line of JSON. Hanging up cancels the call.

// Call is the first and only thing a client writes.
type Call struct {
	Method string `json:"method"`
	// Inside is the caller's SessionVariable: it is not empty when Claude itself calls.
	Inside string          `json:"inside,omitempty"`
	Input  json.RawMessage `json:"input"`
	// Follows marks a stream, which an engine that is being replaced does not wait for.
	Follows bool `json:"follows,omitempty"`
	// Offer is the engine that the caller would start. An older engine makes way for it, and answers EngineReplaced.
	Offer Build `json:"offer,omitzero"`
}

// Build is a kaiwu executable.
type Build struct {
	Program string `json:"program"`
	Version string `json:"version"`
}

// EngineReplaced says that nothing was done, and that the next engine serves once this one hangs up.
const EngineReplaced Code = "error.engine_replaced"

// Result is one answer of the engine.
type Result[Out any] struct {
	Output  Out      `json:"output"`
	Problem *Problem `json:"problem,omitempty"`
}

// Method is a call with one answer.
type Method[In, Out any] string

// Call runs the method. Errors from the engine are *Problem.
func (m Method[In, Out]) Call(ctx context.Context, client *Client, in In) (Out, error) {
	var out Out
	call := Call{Method: string(m), Offer: Build{Program: client.Program, Version: client.Version}}
	err := ask(ctx, client, call, in, func(first Out) bool {
		out = first
		return false
	})
	return out, err
}

// Stream is a call that is answered again and again.
type Stream[In, Out any] string

// Each passes the answers to more until it returns false. It ends with EngineGone if the engine does.
func (s Stream[In, Out]) Each(ctx context.Context, client *Client, in In, more func(Out) bool) error {
	return ask(ctx, client, Call{Method: string(s), Follows: true}, in, more)
}

func ask[In, Out any](ctx context.Context, client *Client, call Call, in In, more func(Out) bool) (err error) {
	call.Inside = os.Getenv(SessionVariable)
	if call.Input, err = json.Marshal(in); err != nil {
		return err
	}
	if err = askOnce(ctx, client, call, more); EngineReplaced.Is(err) {
		err = askOnce(ctx, client, call, more)
	}
	return err
}

func askOnce[Out any](ctx context.Context, client *Client, call Call, more func(Out) bool) error {
	conn, err := client.connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()

	err = exchange(conn, call, more)
	if EngineReplaced.Is(err) {
		_, _ = io.Copy(io.Discard, conn)
	}
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

func exchange[Out any](conn net.Conn, call Call, more func(Out) bool) error {
	if err := json.NewEncoder(conn).Encode(call); err != nil {
		return EngineGone.Because(err)
	}
	for results := bufio.NewReaderSize(conn, 64<<10); ; {
		var result Result[Out]
		line, err := results.ReadBytes('\n')
		if err == nil {
			err = fastjson.Unmarshal(line, &result) // long lists and conversations would spend most of their time here
		}
		if err != nil {
			return EngineGone.Because(err)
		}
		if result.Problem != nil {
			return result.Problem
		}
		if !more(result.Output) {
			return nil
		}
	}
}
