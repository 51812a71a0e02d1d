package api

import (
	"context"
	"encoding/json"
	"net"
	"os"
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
}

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
	err := Stream[In, Out](m).Each(ctx, client, in, func(first Out) bool {
		out = first
		return false
	})
	return out, err
}

// Stream is a call that is answered again and again.
type Stream[In, Out any] string

// Each passes the answers to more until it returns false. It ends with EngineGone if the engine does.
func (s Stream[In, Out]) Each(ctx context.Context, client *Client, in In, more func(Out) bool) error {
	input, err := json.Marshal(in)
	if err != nil {
		return err
	}
	conn, err := client.connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()

	err = exchange(conn, Call{Method: string(s), Inside: os.Getenv(SessionVariable), Input: input}, more)
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

func exchange[Out any](conn net.Conn, call Call, more func(Out) bool) error {
	if err := json.NewEncoder(conn).Encode(call); err != nil {
		return EngineGone.Because(err)
	}
	results := json.NewDecoder(conn)
	for {
		var result Result[Out]
		if err := results.Decode(&result); err != nil {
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
