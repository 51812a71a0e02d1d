package engine

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/session"
)

const (
	// largestCall leaves room for a hook that carries a big tool result.
	largestCall = 128 << 20
	// acceptAgain is the pause after a failure such as running out of file descriptors.
	acceptAgain = 100 * time.Millisecond
)

// handler answers one call. ctx ends when the client hangs up.
type handler func(ctx context.Context, input json.RawMessage, out *json.Encoder) error

// routes has the handler of each method.
type routes struct {
	handlers map[string]handler
	// find looks up the session that a call names.
	find func(ref string) (*session.Session, error)
}

// routeGroup is a part of the engine that answers some of the methods.
type routeGroup interface{ register(r routes) }

// server takes the clients' connections, and answers the call on each.
type server struct {
	routes     routes
	succession *succession
}

// serve returns when ctx ends.
func (s server) serve(ctx context.Context, entrance *entrance) {
	context.AfterFunc(ctx, entrance.shut)
	for {
		conn, err := entrance.Accept()
		switch {
		case ctx.Err() != nil:
			return
		case err != nil:
			slog.Error("accepting a client", "error", err)
			time.Sleep(acceptAgain)
		default:
			go s.answer(conn)
		}
	}
}

func (s server) answer(conn net.Conn) {
	defer conn.Close()
	var call api.Call
	if err := json.NewDecoder(io.LimitReader(conn, largestCall)).Decode(&call); err != nil {
		return
	}
	ctx, hungUp := context.WithCancel(withCaller(context.Background(), call.Inside))
	defer hungUp()
	go func() {
		_, _ = io.Copy(io.Discard, conn)
		hungUp()
	}()
	out := json.NewEncoder(conn)
	done, admitted := s.succession.admit(call)
	if !admitted {
		_ = out.Encode(api.Result[*api.None]{Problem: api.EngineReplaced.Err()})
		<-ctx.Done() // the end of this process tells the client to ask again
		return
	}
	defer done()
	var err error = api.UnknownMethod.With(api.Args{Value: call.Method})
	if handle, known := s.routes.handlers[call.Method]; known {
		err = handle(ctx, call.Input, out)
	}
	if err != nil {
		_ = out.Encode(api.Result[*api.None]{Problem: api.AsProblem(err)})
	}
}

func stream[In, Out any](r routes, name api.Stream[In, Out], serve func(ctx context.Context, in In, send func(Out) error) error) {
	r.handlers[string(name)] = func(ctx context.Context, input json.RawMessage, out *json.Encoder) error {
		var in In
		if err := json.Unmarshal(input, &in); err != nil {
			return err
		}
		return serve(ctx, in, func(output Out) error { return out.Encode(api.Result[Out]{Output: output}) })
	}
}

func method[In, Out any](r routes, name api.Method[In, Out], serve func(context.Context, In) (Out, error)) {
	stream(r, api.Stream[In, Out](name), func(ctx context.Context, in In, send func(Out) error) error {
		output, err := serve(ctx, in)
		if err != nil {
			return err
		}
		return send(output)
	})
}

// addressed is the input of a method that is about one session.
type addressed interface{ Target() string }

// query serves a method that is about one session, which it looks up first.
func query[In addressed, Out any](r routes, name api.Method[In, Out], serve func(context.Context, *session.Session, In) (Out, error)) {
	method(r, name, func(ctx context.Context, in In) (none Out, err error) {
		s, err := r.find(in.Target())
		if err != nil {
			return none, err
		}
		return serve(ctx, s, in)
	})
}

// action is query for a method that returns nothing.
func action[In addressed](r routes, name api.Method[In, api.None], serve func(context.Context, *session.Session, In) error) {
	query(r, name, func(ctx context.Context, s *session.Session, in In) (api.None, error) {
		return api.None{}, serve(ctx, s, in)
	})
}
