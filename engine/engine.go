// Package engine is the one process per user that keeps the list of sessions and serves the API.
package engine

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"kaiwu/assets"
	"kaiwu/engine/api"
	"kaiwu/engine/claude/launch"
	"kaiwu/engine/claude/transcript"
	"kaiwu/engine/history"
	"kaiwu/engine/session"
	"kaiwu/engine/settings"
	"kaiwu/engine/store"
)

// adoptionPatience is how long clients wait at start-up for relays that are slow to answer.
const adoptionPatience = time.Second

type engine struct {
	home    api.Home
	version string
	// kaiwu is this executable's lasting copy.
	kaiwu    string
	services *session.Services
	history  *history.Library
	stop     context.CancelFunc

	succession succession

	// starting is held while a name or conversation is checked and taken.
	starting sync.Mutex
	// commenting is held while draft comments go into a message, so that they go into one only.
	commenting sync.Mutex
	// waking has a lock for each session that a message resumes, so that one waiting for the keyring holds up no other.
	waking sync.Map

	mu       sync.Mutex
	sessions []*session.Session // oldest first; replaced, never changed in place
	changed  chan struct{}      // closed and replaced when any of them changes
}

func open(ctx context.Context, home api.Home, version string) (*engine, error) {
	installed, err := os.Executable()
	if err == nil {
		installed, err = filepath.EvalSymlinks(installed)
	}
	if err != nil {
		return nil, err
	}
	database, saved, err := store.OpenAndLoad(ctx, filepath.Join(home.Data, "kaiwu.db"))
	if err != nil {
		return nil, err
	}
	kaiwu := keepProgram(home, installed)
	e := &engine{home: home, version: version, changed: make(chan struct{})}
	e.succession.own = api.Build{Program: installed, Version: version}
	e.services = &session.Services{Store: database, SettingsFile: home.SettingsFile(), Changed: e.announce, Runtimes: e.runtimes(kaiwu, database)}
	e.kaiwu, e.services.NewCrew, e.services.RunResult = kaiwu, newCrew, launch.RunResult
	e.history = newLibrary(home, version, kaiwu)
	e.restore(ctx, saved)
	return e, nil
}

func (e *engine) restore(ctx context.Context, saved []store.Saved) {
	var sessions []*session.Session
	var adoptions []<-chan struct{}
	byID := map[string]*session.Session{}
	for _, one := range saved {
		if parent := byID[one.Session.Parent]; parent != nil {
			adoptions = append(adoptions, parent.RestoreRun(one))
		} else if one.Session.Parent == "" {
			restored, known := session.Restore(e.services, one)
			sessions, adoptions, byID[one.Session.ID] = append(sessions, restored), append(adoptions, known), restored
		}
	}
	e.edit(func([]*session.Session) []*session.Session { return sessions })
	ctx, cancel := context.WithTimeout(ctx, adoptionPatience)
	defer cancel()
	for _, known := range adoptions {
		select {
		case <-known:
		case <-ctx.Done():
		}
	}
}

func (e *engine) close() {
	ctx, cancel := context.WithTimeout(context.Background(), adoptionPatience)
	defer cancel()
	sessions, _ := e.list()
	for _, s := range sessions {
		s.Leave(ctx)
	}
	e.history.Close()
	_ = e.services.Store.Close()
}

func (e *engine) settings() (settings.Settings, error) { return settings.Load(e.home.SettingsFile()) }

// say words a text that no client can: one in the terminal, or in a request of Kaiwu's own.
func (e *engine) say(text *api.Problem) string {
	return assets.Open(func() string {
		current, _ := e.settings()
		return current.Language
	}).Error(text)
}

// list returns the sessions, and a channel that closes when the list or any of them changes.
func (e *engine) list() ([]*session.Session, <-chan struct{}) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.sessions, e.changed
}

func (e *engine) edit(change func([]*session.Session) []*session.Session) {
	e.mu.Lock()
	e.sessions = change(slices.Clone(e.sessions))
	e.mu.Unlock()
	e.announce()
}

func (e *engine) announce() {
	e.mu.Lock()
	defer e.mu.Unlock()
	close(e.changed)
	e.changed = make(chan struct{})
}

// find takes an id, a name, or a unique prefix of an id, in that order.
func (e *engine) find(ref string) (*session.Session, error) {
	sessions, _ := e.list()
	for _, matches := range []func(*api.Session) bool{
		func(s *api.Session) bool { return s.ID == ref },
		func(s *api.Session) bool { return s.Name == ref },
		func(s *api.Session) bool { return ref != "" && strings.HasPrefix(s.ID, ref) },
	} {
		var found *session.Session
		var ids []string
		for _, s := range sessions {
			if view := s.View(); matches(view) {
				found, ids = s, append(ids, view.ID)
			}
		}
		if len(ids) > 1 {
			return nil, api.AmbiguousSession.With(api.Args{Value: ref, Choices: strings.Join(ids, ", ")})
		} else if found != nil {
			found.CatchUp(transcript.Whereabouts) // its conversation may have moved while it was stopped
			return found, nil
		}
	}
	return nil, api.UnknownSession.With(api.Args{Value: ref})
}

func (e *engine) remove(ctx context.Context, s *session.Session) error {
	if err := s.Remove(ctx); err != nil {
		return err
	}
	e.forget(s)
	return nil
}

func (e *engine) forget(s *session.Session) {
	_ = os.RemoveAll(e.attachmentsDir(s.View().ID))
	e.edit(func(sessions []*session.Session) []*session.Session {
		return slices.DeleteFunc(sessions, func(other *session.Session) bool { return other == s })
	})
}
