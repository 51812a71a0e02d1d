package claudetest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"kaiwu/engine/api"
)

// follow passes a stream's changes to more until it returns false, starting the engine again if it dies.
func follow[Change any](s *Session, stream api.Stream[api.Ref, Change], more func(Change) bool) error {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	for {
		err := stream.Each(ctx, s.w.Client(), s.Ref(), more)
		if !api.EngineGone.Is(err) && !api.EngineNotRunning.Is(err) {
			return err
		}
		if err := s.w.startEngine(ctx); err != nil {
			return err
		}
	}
}

// Await waits until the session satisfies done, and returns it. It gives up if the session fails instead.
func (s *Session) Await(what string, done func(api.Session) bool) api.Session {
	s.w.t.Helper()
	var now api.Session
	reached := false
	err := follow(s, api.Watch, func(change api.Change) bool {
		if len(change.Sessions) == 0 {
			return true
		}
		now = change.Sessions[0]
		reached = done(now)
		return !reached && now.State != api.Failed
	})
	if !reached {
		s.w.t.Fatalf("waiting for %s: session %s is %s with %d pending (problem: %v, error: %v)",
			what, s.ID, now.State, len(now.Pending), now.Problem, err)
	}
	return now
}

// State waits for a state.
func (s *Session) State(state api.State) api.Session {
	s.w.t.Helper()
	return s.Await("state "+string(state), func(now api.Session) bool { return now.State == state })
}

// Idle waits until Claude is idle with nothing pending and no request open.
func (s *Session) Idle() api.Session {
	s.w.t.Helper()
	return s.Await("idle with nothing pending", func(now api.Session) bool {
		return now.State == api.Idle && len(now.Pending) == 0 && len(now.Requests) == 0
	})
}

// Ended waits until Claude no longer runs.
func (s *Session) Ended() api.Session {
	s.w.t.Helper()
	return s.Await("Claude to end", func(now api.Session) bool { return !now.State.Live() })
}

// Mode waits for a permission mode.
func (s *Session) Mode(mode api.Mode) {
	s.w.t.Helper()
	s.Await("mode "+string(mode), func(now api.Session) bool { return now.Mode == mode })
}

// Request waits for a request of this kind.
func (s *Session) Request(kind api.RequestKind) api.Request {
	s.w.t.Helper()
	return s.Await("a request of kind "+string(kind), func(now api.Session) bool {
		return len(now.Requests) > 0 && now.Requests[0].Kind == kind
	}).Requests[0]
}

// Held waits until a message is held for this reason.
func (s *Session) Held(message string, reason api.Reason) api.Pending {
	s.w.t.Helper()
	return s.awaitPending(message, "held for "+string(reason), func(pending api.Pending) bool {
		return pending.State == api.Held && pending.Reason == reason
	})
}

// Pending waits until a message is in this state.
func (s *Session) Pending(message string, state api.MessageState) api.Pending {
	s.w.t.Helper()
	return s.awaitPending(message, string(state), func(pending api.Pending) bool { return pending.State == state })
}

func (s *Session) awaitPending(message, what string, done func(api.Pending) bool) api.Pending {
	s.w.t.Helper()
	matches := func(pending api.Pending) bool { return pending.ID == message && done(pending) }
	now := s.Await("message "+message+" to be "+what, func(now api.Session) bool {
		return slices.ContainsFunc(now.Pending, matches)
	})
	return now.Pending[slices.IndexFunc(now.Pending, matches)]
}

// AwaitLog waits until the conversation satisfies done, and returns it.
func (s *Session) AwaitLog(what string, done func([]api.Entry) bool) []api.Entry {
	s.w.t.Helper()
	var log []api.Entry
	err := follow(s, api.WatchLog, func(change api.LogChange) bool {
		log = change.Apply(log)
		return !done(log)
	})
	if err != nil {
		var rows strings.Builder
		for _, entry := range log[max(0, len(log)-20):] {
			fmt.Fprintf(&rows, "\n%s %.200q %s", entry.Kind, entry.Text, entry.Notice.Code)
		}
		s.w.t.Fatalf("waiting for %s: %v; the conversation ends:%s", what, err, rows.String())
	}
	return log
}

// Entry waits for a row of this kind that has text in it.
func (s *Session) Entry(kind api.EntryKind, text string) api.Entry {
	s.w.t.Helper()
	return s.awaitEntry(fmt.Sprintf("a row of kind %s with %q", kind, text), func(entry api.Entry) bool {
		return entry.Kind == kind && strings.Contains(entry.Text, text)
	})
}

// Notice waits for a notice in the conversation.
func (s *Session) Notice(code api.Code) api.Entry {
	s.w.t.Helper()
	return s.awaitEntry(string(code), func(entry api.Entry) bool { return entry.Notice.Code == code })
}

func (s *Session) awaitEntry(what string, matches func(api.Entry) bool) api.Entry {
	s.w.t.Helper()
	log := s.AwaitLog(what, func(log []api.Entry) bool { return slices.ContainsFunc(log, matches) })
	return log[slices.IndexFunc(log, matches)]
}

// UserRows waits until these are exactly the conversation's rows of the user's, leaving aside /commands.
func (s *Session) UserRows(texts ...string) {
	s.w.t.Helper()
	s.AwaitLog(fmt.Sprintf("the user's rows to be %.100q", texts), func(log []api.Entry) bool {
		var rows []string
		for _, entry := range log {
			if entry.Kind == api.UserEntry && !strings.HasPrefix(entry.Text, "/") {
				rows = append(rows, entry.Text)
			}
		}
		return slices.Equal(rows, texts)
	})
}
