package client

import (
	"context"
	"encoding/json"
	"net"
	"slices"
	"testing"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/homedir"
	"kaiwu/internal/socket"
)

// standIn takes the engine's place on its socket, and hands the test each stream that is opened.
type standIn struct {
	client             *Client
	sessions, settings chan net.Conn
}

func newStandIn(t *testing.T) standIn {
	s := standIn{client: &Client{Home: homedir.At(t.TempDir())}, sessions: make(chan net.Conn, 8), settings: make(chan net.Conn, 8)}
	if err := socket.MakeDir(s.client.Home.SocketDir()); err != nil {
		t.Fatal(err)
	}
	listener, err := socket.Listen(s.client.Home.EngineSocket())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			var call api.Call
			switch _ = json.NewDecoder(conn).Decode(&call); call.Method {
			case string(api.Watch):
				s.sessions <- conn
			case string(api.WatchSettings):
				s.settings <- conn
			default:
				say(conn, api.Engine{})
				_ = conn.Close()
			}
		}
	}()
	return s
}

func say[Out any](conn net.Conn, out Out) {
	_ = json.NewEncoder(conn).Encode(api.Result[Out]{Output: out})
}

func next[T any](t *testing.T, from chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(10 * time.Second):
		t.Fatal("nothing came")
		panic("unreachable")
	}
}

func theme(name string) api.Preferences {
	return api.Preferences{Settings: []api.Setting{{Key: api.KeyTheme, Value: name}}}
}

func TestTheMirrorFollowsSessionsAndSettingsThroughARestart(t *testing.T) {
	engine, states, ended := newStandIn(t), make(chan State, 16), make(chan struct{})
	ctx, stop := context.WithCancel(t.Context())
	go func() {
		defer close(ended)
		engine.client.Mirror(ctx, func(now State) { states <- now })
	}()
	check := func(now State, offline bool, theme string, names ...string) State {
		t.Helper()
		var got []string
		for _, session := range now.Sessions {
			got = append(got, session.Name)
		}
		if (now.Offline != nil) != offline || now.Preferences.Value(api.KeyTheme) != theme || !slices.Equal(got, names) {
			t.Fatalf("the mirror has %q, %v and offline %v; want %q, %s and %v", got, now.Preferences, now.Offline, names, theme, offline)
		}
		return now
	}

	sessions, settings := next(t, engine.sessions), next(t, engine.settings)
	say(sessions, api.Change{Sessions: []api.Session{{ID: "1", Name: "one"}, {ID: "2", Name: "two"}}})
	say(settings, theme("dark"))
	first := check(next(t, states), false, "dark", "one", "two")
	say(sessions, api.Change{Sessions: []api.Session{{ID: "2", Name: "二"}, {ID: "3", Name: "three"}}, Removed: []string{"1"}})
	check(next(t, states), false, "dark", "二", "three")
	say(settings, theme("light"))
	check(next(t, states), false, "light", "二", "three")
	check(first, false, "dark", "one", "two")
	if len(first.Sessions[0].Actions) == 0 {
		t.Error("a session of an engine that sends no actions has none")
	}

	_ = sessions.Close()
	check(next(t, states), true, "light", "二", "three")
	say(next(t, engine.sessions), api.Change{Sessions: []api.Session{{ID: "3", Name: "three"}}})
	say(next(t, engine.settings), theme("dark"))
	check(next(t, states), false, "dark", "three")

	stop()
	next(t, ended)
}

func TestTheMirrorSaysWhyNoEngineStarts(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var state State
	c := &Client{Home: homedir.At(t.TempDir()), Program: t.TempDir() + "/missing"}
	c.Mirror(ctx, func(now State) { state = now; stop() })
	if !api.EngineStartFailed.Is(state.Offline) {
		t.Errorf("offline: %v", state.Offline)
	}
}
