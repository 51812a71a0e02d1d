package engine

import (
	"context"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/mod/semver"

	"kaiwu/engine/api"
	"kaiwu/engine/client"
	"kaiwu/engine/session"
)

// successionPatience bounds each step of a replacement, and how long older engines stand back for it.
const successionPatience = 10 * time.Second

// succession decides when this engine makes way for the one that a client offers.
type succession struct {
	own api.Build

	mu      sync.Mutex
	calls   int // being answered, not counting streams
	refused api.Build
	next    *api.Build
}

// admit reports whether this engine is to answer the call. If so, done must follow the answer.
func (e *engine) admit(call api.Call) (done func(), admitted bool) {
	s := &e.succession
	s.mu.Lock()
	defer s.mu.Unlock()
	// What Claude runs does not get to choose the engine.
	if s.next == nil && s.calls == 0 && call.Inside == "" && s.wants(call.Offer) && e.quiet() {
		e.retireFor(call.Offer)
	}
	switch {
	case s.next != nil:
		return nil, false
	case call.Follows:
		return func() {}, true
	}
	s.calls++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.calls--
	}, true
}

// wants reports whether the offer is newer, or is this version after a move.
func (s *succession) wants(offer api.Build) bool {
	if offer.Program == "" || offer == s.own || offer == s.refused {
		return false
	}
	if offer.Version == s.own.Version {
		_, err := os.Stat(s.own.Program)
		return err != nil
	}
	return newer(offer.Version, s.own.Version)
}

func newer(version, than string) bool { return semver.Compare("v"+version, "v"+than) > 0 }

func (e *engine) quiet() bool {
	sessions, _ := e.list()
	return !slices.ContainsFunc(sessions, func(s *session.Session) bool { return needsThisEngine(s.View()) })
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

// retireFor stops serving, unless the offered program is not what the client took it for.
func (e *engine) retireFor(offer api.Build) {
	ctx, cancel := context.WithTimeout(context.Background(), successionPatience)
	defer cancel()
	says, err := exec.CommandContext(ctx, offer.Program, "version").Output()
	if err != nil || strings.TrimSpace(string(says)) != "kaiwu "+offer.Version {
		slog.Warn("not making way", "for", offer, "says", string(says), "error", err)
		e.succession.refused = offer
		return
	}
	slog.Info("making way", "for", offer)
	_ = os.WriteFile(successorFile(e.home), []byte(offer.Version), 0o600) // without it, an older engine may be quicker
	e.succession.next = &offer
	e.stop()
}

// startSuccessor starts the engine that this one made way for, if any. The home must be unlocked by now.
func (s *succession) startSuccessor(home api.Home) {
	s.mu.Lock()
	next := s.next
	s.mu.Unlock()
	if next == nil {
		return
	}
	defer os.Remove(successorFile(home))
	ctx, cancel := context.WithTimeout(context.Background(), successionPatience)
	defer cancel()
	// If that fails, the waiting client tries too, and can tell the user why.
	_, _ = api.EngineStatus.Call(ctx, &client.Client{Home: home, Program: next.Program}, api.None{})
}

func successorFile(home api.Home) string { return filepath.Join(home.Data, "engine.next") }

// newerEngineIsDue keeps older clients, whose streams a replacement ends, from starting their own engine in the gap.
func newerEngineIsDue(home api.Home, version string) bool {
	info, err := os.Stat(successorFile(home))
	if err != nil || time.Since(info.ModTime()).Abs() > successionPatience {
		return false
	}
	due, _ := os.ReadFile(successorFile(home))
	return newer(string(due), version)
}
