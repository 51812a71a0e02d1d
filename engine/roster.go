package engine

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/transcript"
	"kaiwu/engine/session"
	"kaiwu/engine/store"
)

// adoptionPatience is how long the engine waits for a relay that is slow to answer, when it starts and when it stops.
const adoptionPatience = time.Second

// roster is the list of sessions. Every call goes through its lock, so nothing slow is ever done under it.
type roster struct {
	mu       sync.Mutex
	sessions []*session.Session // oldest first; replaced, never changed in place
	changed  chan struct{}      // closed and replaced when the list or any session in it changes
}

func newRoster() *roster { return &roster{changed: make(chan struct{})} }

// restore lists the stored sessions, and waits a moment for each to learn what became of its Claude.
func (r *roster) restore(ctx context.Context, services *session.Services, saved []store.Saved) {
	var sessions []*session.Session
	var adoptions []<-chan struct{}
	byID := map[string]*session.Session{}
	for _, one := range saved {
		if parent := byID[one.Session.Parent]; parent != nil {
			adoptions = append(adoptions, parent.Runs.Restore(one))
		} else if one.Session.Parent == "" {
			restored, known := session.Restore(services, one)
			sessions, adoptions, byID[one.Session.ID] = append(sessions, restored), append(adoptions, known), restored
		}
	}
	r.edit(func([]*session.Session) []*session.Session { return sessions })
	ctx, cancel := context.WithTimeout(ctx, adoptionPatience)
	defer cancel()
	for _, known := range adoptions {
		select {
		case <-known:
		case <-ctx.Done():
		}
	}
}

// leave lets go of every Claude because the engine stops.
func (r *roster) leave() {
	ctx, cancel := context.WithTimeout(context.Background(), adoptionPatience)
	defer cancel()
	var leaving sync.WaitGroup
	for _, s := range r.all() {
		leaving.Go(func() { s.Leave(ctx) })
	}
	leaving.Wait()
}

func (r *roster) all() []*session.Session {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.sessions
}

func (r *roster) add(s *session.Session) {
	r.edit(func(sessions []*session.Session) []*session.Session { return append(sessions, s) })
}

func (r *roster) drop(s *session.Session) {
	r.edit(func(sessions []*session.Session) []*session.Session {
		return slices.DeleteFunc(sessions, func(other *session.Session) bool { return other == s })
	})
}

func (r *roster) edit(change func([]*session.Session) []*session.Session) {
	r.mu.Lock()
	r.sessions = change(slices.Clone(r.sessions))
	r.mu.Unlock()
	r.announce()
}

// announce wakes all who wait in atEveryChange.
func (r *roster) announce() {
	r.mu.Lock()
	defer r.mu.Unlock()
	close(r.changed)
	r.changed = make(chan struct{})
}

// atEveryChange runs step now and after each change, until it fails or ctx ends. Changes during a step count as one.
func (r *roster) atEveryChange(ctx context.Context, step func([]*session.Session) error) error {
	for {
		r.mu.Lock()
		sessions, changed := r.sessions, r.changed
		r.mu.Unlock()
		if err := step(sessions); err != nil {
			return err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil
		}
	}
}

// find takes an id, a name, or a unique prefix of an id, in that order.
func (r *roster) find(ref string) (*session.Session, error) {
	sessions := r.all()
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

// findRun returns nil unless id is exactly a run's.
func (r *roster) findRun(id string) *session.Session {
	for _, s := range r.all() {
		if run := s.Runs.Find(id); run != nil {
			return run
		}
	}
	return nil
}

func (r *roster) findSessionOrRun(id string) (*session.Session, error) {
	if run := r.findRun(id); run != nil {
		return run, nil
	}
	return r.find(id)
}
