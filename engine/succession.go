package engine

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/client"
	"kaiwu/engine/homedir"
	"kaiwu/engine/session"
)

// successionPatience bounds each step of a replacement, and how long earlier builds stand back for it.
const successionPatience = 10 * time.Second

// succession decides when this engine makes way for the executable that a client offers with each call.
type succession struct {
	home homedir.Home
	own  build
	// kept is the copy of the executable that this engine runs. The original may have been overwritten since.
	kept string
	// quiet reports whether no session has anything under way that a replacement would cut off.
	quiet func() bool
	stop  func()

	// mu is taken for every call, hooks included, so it guards these fields and nothing more.
	mu sync.Mutex
	// Calls are counted when they begin and when they end. Streams are not: a replacement may end those.
	begun, ended int
	verdicts     map[candidate]bool
	next         *build
}

// candidate is an offered build that is to replace this engine, if it passes the checks.
type candidate struct {
	build
	// needed means that this engine's own executable has been moved or deleted, so that even the same code will do.
	needed bool
}

// admit reports whether this engine is to answer the call. If so, done must follow the answer.
func (s *succession) admit(call api.Call) (done func(), admitted bool) {
	if call.Inside == "" { // a kaiwu that Claude runs does not get to choose the engine
		s.consider(call.Offer)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.next != nil:
		return nil, false
	case call.Follows:
		return func() {}, true
	}
	s.begun++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.ended++
	}, true
}

// consider stops this engine if the offer should replace it and nothing is under way. Only the offering call waits for that decision.
func (s *succession) consider(offer api.Build) {
	next, wanted := s.wants(offer)
	if !wanted || !s.passes(next) {
		return
	}
	s.mu.Lock()
	ended := s.ended
	s.mu.Unlock()
	if !s.quiet() {
		return
	}
	s.mu.Lock()
	// If any call was being answered while the sessions were looked at, they may no longer be quiet.
	retires := s.next == nil && s.begun == ended
	if retires {
		s.next = &next.build
	}
	s.mu.Unlock()
	if retires {
		slog.Info("making way", "for", offer)
		announceSuccessor(s.home, next.build)
		s.stop()
	}
}

// wants accepts a newer version. Of this version it accepts a later build, whatever has overwritten
// this engine's executable, and any build once that is gone.
func (s *succession) wants(offer api.Build) (candidate, bool) {
	if offer.Program == "" {
		return candidate{}, false
	}
	offered, file, err := lookAt(offer)
	switch {
	case err != nil || offered == s.own:
		return candidate{}, false
	case offer.Version != s.own.Version:
		return candidate{build: offered}, offered.later(s.own)
	}
	installed, err := os.Stat(s.own.Program)
	next := candidate{build: offered, needed: err != nil}
	overwritten := os.SameFile(installed, file) && (offered.modified != s.own.modified || offered.size != s.own.size)
	return next, next.needed || overwritten || offered.later(s.own)
}

// passes makes the slow checks of a candidate, and remembers the result.
func (s *succession) passes(next candidate) bool {
	s.mu.Lock()
	passed, known := s.verdicts[next]
	s.mu.Unlock()
	if known {
		return passed
	}
	ctx, cancel := context.WithTimeout(context.Background(), successionPatience)
	defer cancel()
	// `go build` gives its output a new date even when nothing has changed.
	unchanged := !next.needed && next.Version == s.own.Version && s.kept != s.own.Program && sameContent(s.kept, next.Program)
	if !unchanged {
		err := next.checkVersion(ctx)
		if passed = err == nil; !passed {
			slog.Warn("not making way", "for", next.Build, "error", err)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.verdicts[next] = passed
	return passed
}

// startSuccessor starts the engine that this one made way for, if any. The home must be unlocked by now.
func (s *succession) startSuccessor() {
	s.mu.Lock()
	next := s.next
	s.mu.Unlock()
	if next == nil {
		return
	}
	defer os.Remove(successorFile(s.home))
	ctx, cancel := context.WithTimeout(context.Background(), successionPatience)
	defer cancel()
	// If that fails, the waiting client tries too, and can tell the user why.
	_, _ = api.EngineStatus.Call(ctx, &client.Client{Home: s.home, Program: next.Program}, api.None{})
}

// A replacement ends every stream, and clients of an earlier build then try to start their own engine. For the moment
// between two engines, successorFile tells those to stand back. It holds VERSION+MODIFIED, which Kaiwu 0.1.0 reads as VERSION.
func successorFile(home homedir.Home) string { return filepath.Join(home.Data, "engine.next") }

func announceSuccessor(home homedir.Home, next build) {
	// If this fails, an earlier build may be quicker, and is replaced in its turn.
	_ = os.WriteFile(successorFile(home), fmt.Appendf(nil, "%s+%d", next.Version, next.modified), 0o600)
}

func laterEngineIsDue(home homedir.Home, own build) bool {
	info, err := os.Stat(successorFile(home))
	if err != nil || time.Since(info.ModTime()).Abs() > successionPatience {
		return false
	}
	content, _ := os.ReadFile(successorFile(home))
	version, modified, _ := strings.Cut(string(content), "+")
	due := build{Build: api.Build{Version: version}}
	due.modified, _ = strconv.ParseInt(modified, 10, 64)
	return due.later(own)
}

func quiet(sessions []*session.Session) bool {
	return !slices.ContainsFunc(sessions, func(s *session.Session) bool { return s.WorksInBackground() || needsThisEngine(s.View()) })
}

// needsThisEngine reports whether replacing the engine now would cut something off.
func needsThisEngine(s *api.Session) bool {
	if slices.ContainsFunc(s.Agents, func(agent api.Agent) bool { return agent.Run != nil && agent.State.Active() }) {
		return true
	}
	// This engine can do nothing for a Claude that it cannot reach, and the next one may.
	if s.Problem != nil && (s.Problem.Code == api.LinkLost || s.Problem.Code == api.RelayTooNew) {
		return false
	}
	endsWithEngine := s.State.Live() && !s.Can.Attach
	working := func(agent api.Agent) bool { return endsWithEngine && agent.State == api.AgentWorking }
	onItsWay := func(message api.Pending) bool {
		return message.State == api.Typed || (endsWithEngine && (message.State == api.Held || message.State == api.Queued))
	}
	return s.State == api.Starting || len(s.Requests) > 0 || (endsWithEngine && s.State != api.Idle) ||
		slices.ContainsFunc(s.Agents, working) || slices.ContainsFunc(s.Pending, onItsWay)
}
