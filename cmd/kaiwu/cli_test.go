package main

import (
	"bufio"
	"encoding/json"
	"io"
	"strings"
	"sync"
	"testing"

	"kaiwu/assets"
	"kaiwu/engine/api"
	"kaiwu/engine/client"
	"kaiwu/engine/homedir"
	"kaiwu/internal/socket"
)

// These tests cover what the command line decides by itself, against canned answers on the
// engine's socket. The scenarios in internal/testing/scenarios run it with the real engine and Claude.

// bench is a command line with a person or a script in front of it.
type bench struct {
	t        *testing.T
	home     homedir.Home
	language string
	stdin    io.Reader
	canAsk   bool

	lock sync.Mutex
	// answers holds, for each method, what successive connections get.
	answers map[string][]connection
	inputs  map[string][]json.RawMessage
}

type connection struct {
	results []byte
	// hangUp ends the connection after the results, as a dying engine does.
	hangUp bool
}

func newBench(t *testing.T) *bench {
	b := &bench{
		t: t, home: homedir.At(t.TempDir()), language: "en", stdin: strings.NewReader(""),
		answers: map[string][]connection{}, inputs: map[string][]json.RawMessage{},
	}
	if err := socket.MakeDir(b.home.SocketDir()); err != nil {
		t.Fatal(err)
	}
	listener, err := socket.Listen(b.home.EngineSocket())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go b.serve(conn)
		}
	}()
	return b
}

func (b *bench) serve(conn io.ReadWriteCloser) {
	defer conn.Close()
	var call api.Call
	if json.NewDecoder(conn).Decode(&call) != nil {
		return
	}
	b.lock.Lock()
	b.inputs[call.Method] = append(b.inputs[call.Method], call.Input)
	answer := connection{results: []byte(`{"problem": {"code": "error.unknown_method"}}` + "\n")}
	if waiting := b.answers[call.Method]; len(waiting) > 0 {
		answer, b.answers[call.Method] = waiting[0], waiting[1:]
	}
	b.lock.Unlock()
	if _, err := conn.Write(answer.results); err == nil && !answer.hangUp {
		_, _ = io.Copy(io.Discard, conn)
	}
}

func streams[In, Out any](b *bench, stream api.Stream[In, Out], hangUp bool, outputs ...Out) {
	answer := connection{hangUp: hangUp}
	for _, output := range outputs {
		line, err := json.Marshal(api.Result[Out]{Output: output})
		if err != nil {
			b.t.Fatal(err)
		}
		answer.results = append(append(answer.results, line...), '\n')
	}
	b.lock.Lock()
	defer b.lock.Unlock()
	b.answers[string(stream)] = append(b.answers[string(stream)], answer)
}

func returns[In, Out any](b *bench, method api.Method[In, Out], output Out) {
	streams(b, api.Stream[In, Out](method), false, output)
}

func received[In, Out any](b *bench, method api.Method[In, Out]) []In {
	b.lock.Lock()
	defer b.lock.Unlock()
	inputs := make([]In, len(b.inputs[string(method)]))
	for i, raw := range b.inputs[string(method)] {
		if err := json.Unmarshal(raw, &inputs[i]); err != nil {
			b.t.Fatal(err)
		}
	}
	return inputs
}

func (b *bench) cli(stdout, stderr io.Writer) *cli {
	return &cli{
		ctx: b.t.Context(), client: &client.Client{Home: b.home},
		words: assets.Open(func() string {
			if b.language == "" {
				b.t.Error("the catalogue was loaded")
			}
			return b.language
		}),
		stdin: bufio.NewReader(b.stdin), stdout: bufio.NewWriter(stdout), stderr: stderr, canAsk: b.canAsk,
	}
}

// expect runs a command and checks its exit status.
func (b *bench) expect(status int, args ...string) (stdout, stderr string) {
	b.t.Helper()
	var out, errOut strings.Builder
	if got := b.cli(&out, &errOut).run(args); got != status {
		b.t.Errorf("kaiwu %q: status %d, want %d\n%s%s", args, got, status, &out, &errOut)
	}
	return out.String(), errOut.String()
}

func (b *bench) personTypes(lines string) { b.canAsk, b.stdin = true, strings.NewReader(lines) }

func mentions(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func session(state api.State, pending ...api.Pending) api.Session {
	return api.Session{ID: "k7f3", Name: "api", Dir: "/src/api", State: state, Pending: pending}
}

func changes(sessions ...api.Session) []api.Change {
	var all []api.Change
	for _, session := range sessions {
		all = append(all, api.Change{Sessions: []api.Session{session}})
	}
	return all
}
