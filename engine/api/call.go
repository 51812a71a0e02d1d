package api

import (
	"context"
	"encoding/json"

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

// Started is the one line that `kaiwu engine run` prints: it serves, or Problem says why not.
type Started struct {
	Problem *Problem `json:"problem,omitempty"`
}

// Transport carries calls to an engine. Package client has the one that everybody uses.
type Transport interface {
	// Exchange makes the call, and gives each line of the answer to read until that fails or wants no more.
	Exchange(ctx context.Context, call Call, read func(line []byte) (more bool, err error)) error
}

// Method is a call with one answer.
type Method[In, Out any] string

// Call runs the method. Errors from the engine are *Problem.
func (m Method[In, Out]) Call(ctx context.Context, engine Transport, in In) (Out, error) {
	var out Out
	err := ask(ctx, engine, Call{Method: string(m)}, in, func(first Out) bool {
		out = first
		return false
	})
	return out, err
}

// Stream is a call that is answered again and again.
type Stream[In, Out any] string

// Each passes the answers to more until it returns false. It ends with EngineGone if the engine does.
func (s Stream[In, Out]) Each(ctx context.Context, engine Transport, in In, more func(Out) bool) error {
	return ask(ctx, engine, Call{Method: string(s), Follows: true}, in, more)
}

func ask[In, Out any](ctx context.Context, engine Transport, call Call, in In, more func(Out) bool) (err error) {
	if call.Input, err = json.Marshal(in); err != nil {
		return err
	}
	return engine.Exchange(ctx, call, func(line []byte) (bool, error) {
		var result Result[Out]
		// With the standard decoder, long lists and conversations would spend most of their time here.
		if err := fastjson.Unmarshal(line, &result); err != nil {
			return false, EngineGone.Because(err)
		}
		if result.Problem != nil {
			return false, result.Problem
		}
		return more(result.Output), nil
	})
}
