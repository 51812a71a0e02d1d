package client

import (
	"context"
	"slices"
	"sync"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/attention"
)

// While no engine can be reached, the mirror's wait before the next attempt doubles from the first to the last.
const firstWait, lastWait = 500 * time.Millisecond, 8 * time.Second

// Follow is stream.Each across restarts of the engine. After each restart the stream begins again with the
// present state, so this suits the streams that watch something, and not api.Export.
func Follow[In, Out any](ctx context.Context, c *Client, stream api.Stream[In, Out], in In, more func(Out) bool) error {
	for {
		heard := false
		err := stream.Each(ctx, c, in, func(out Out) bool {
			heard = true
			return more(out)
		})
		if !heard || !api.EngineGone.Is(err) {
			return err
		}
	}
}

// State is what the engine has told a mirror. It never changes once handed out, so it may be kept and passed between goroutines.
type State struct {
	Sessions    []api.Session // oldest first
	Preferences api.Preferences
	// Offline is why the engine cannot be reached. The rest is then what was last heard, or empty.
	Offline error
}

// Session returns the session with this id.
func (s State) Session(id string) (api.Session, bool) {
	if at := indexOf(s.Sessions, id); at >= 0 {
		return s.Sessions[at], true
	}
	return api.Session{}, false
}

// Mirror gives changed each new State, in order, until ctx ends. It starts the engine, and starts it again if it goes.
// The first State has both the sessions and the settings, or else is Offline.
func (c *Client) Mirror(ctx context.Context, changed func(State)) {
	m := mirror{changed: changed}
	for wait := firstWait; ; wait = min(2*wait, lastWait) {
		err := m.follow(ctx, c)
		if ctx.Err() != nil {
			return
		}
		if m.state.Offline == nil {
			wait = firstWait
		}
		m.state.Offline = err
		if changed(m.state); !pause(ctx, wait) {
			return
		}
	}
}

type mirror struct {
	changed func(State)

	mu    sync.Mutex // the two streams take turns
	state State
}

// follow mirrors one engine, and returns why that ended.
func (m *mirror) follow(ctx context.Context, c *Client) error {
	// Only a method offers this client's program in place of an older engine; a stream does not.
	if _, err := api.EngineStatus.Call(ctx, c, api.None{}); err != nil {
		return err
	}
	var streams sync.WaitGroup
	defer streams.Wait()
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)

	next, hasSessions, hasSettings := State{}, false, false
	learn := func(heard *bool, apply func()) bool {
		m.mu.Lock()
		defer m.mu.Unlock()
		apply()
		if *heard = true; hasSessions && hasSettings {
			m.state = next
			m.changed(next)
		}
		return true
	}
	streams.Go(func() {
		end(api.Watch.Each(ctx, c, api.Ref{}, func(change api.Change) bool {
			return learn(&hasSessions, func() { next.Sessions = applied(next.Sessions, change) })
		}))
	})
	streams.Go(func() {
		end(api.WatchSettings.Each(ctx, c, api.None{}, func(now api.Preferences) bool {
			return learn(&hasSettings, func() { next.Preferences = now })
		}))
	})
	<-ctx.Done()
	return context.Cause(ctx)
}

// applied returns the sessions after a change, and leaves the list that it was given as it is.
func applied(sessions []api.Session, change api.Change) []api.Session {
	sessions = slices.DeleteFunc(slices.Clone(sessions), func(s api.Session) bool { return slices.Contains(change.Removed, s.ID) })
	for _, session := range change.Sessions {
		if at := indexOf(sessions, session.ID); at >= 0 {
			sessions[at] = Complete(session)
		} else {
			sessions = append(sessions, Complete(session))
		}
	}
	return sessions
}

// Complete fills in the attention and the actions of a session that comes from the engine of Kaiwu 0.1.0, which sends
// neither. After an upgrade that engine goes on serving for as long as a request is open, just when they matter most.
func Complete(session api.Session) api.Session {
	if session.Attention.Level == "" {
		return attention.Annotated(session)
	}
	return session
}

func indexOf(sessions []api.Session, id string) int {
	return slices.IndexFunc(sessions, func(s api.Session) bool { return s.ID == id })
}
