package engine

import (
	"cmp"
	"context"
	"sync"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/transcript"
	"kaiwu/engine/session"
	"kaiwu/engine/store"
)

// exitPatience is how long a message waits to learn whether the last engine took its session's Claude along.
const exitPatience = 5 * time.Second

func (e *engine) resume(ctx context.Context, s *session.Session, in api.ResumeSession) (api.Session, error) {
	return e.startAgain(ctx, s, in, func(context.Context) error {
		if view := s.View(); view.State.Live() {
			return api.AlreadyRunning.With(api.Args{Name: view.Name})
		}
		return nil
	})
}

// wake resumes a session that stopped with the last engine. If it cannot, the conversation says why.
func (e *engine) wake(ctx context.Context, s *session.Session, caller api.Caller) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), exitPatience)
	defer cancel()
	if !s.Dormant(ctx) {
		return
	}
	waking := e.wakingLock(s)
	waking.Lock()
	defer waking.Unlock()
	if !s.View().Dormant {
		return
	}
	if _, err := e.resume(ctx, s, api.ResumeSession{Caller: caller}); err != nil {
		s.Notify(api.AsProblem(err))
	}
}

func (e *engine) wakingLock(s *session.Session) *sync.Mutex {
	lock, _ := e.waking.LoadOrStore(s.View().ID, &sync.Mutex{})
	return lock.(*sync.Mutex)
}

func (e *engine) restart(ctx context.Context, s *session.Session, in api.ResumeSession) (api.Session, error) {
	return e.startAgain(ctx, s, in, s.Stop)
}

// startAgain makes sure that Claude can start before it calls makeWay.
func (e *engine) startAgain(ctx context.Context, s *session.Session, in api.ResumeSession, makeWay func(context.Context) error) (api.Session, error) {
	ctx = context.WithoutCancel(ctx)
	record := s.Record()
	start, err := e.prepareAgain(record, in)
	if err != nil {
		return api.Session{}, err
	}
	if err := makeWay(ctx); err != nil {
		return api.Session{}, err
	}

	e.starting.Lock()
	defer e.starting.Unlock()
	record = s.Record()
	start.Launch.Args = append(e.leadArguments(record.ID), record.ClaudeArgs...)
	// Claude refuses to resume a conversation in which nothing was said.
	if start.Fresh = !transcript.Resumable(record.Transcript); !start.Fresh {
		if start.ClaudeDir != record.ClaudeDir {
			return api.Session{}, api.OtherClaudeDir.With(api.Args{Name: record.Name, Path: record.ClaudeDir})
		}
		start.Launch.Conversation = record.Conversation
	}
	if err := e.checkNotOpen(start.ClaudeDir, start.Launch.Conversation); err != nil {
		return api.Session{}, err
	}
	err = s.Start(ctx, start)
	return *s.View(), err
}

// prepareAgain is prepare for a Claude that must reach the backend that the session had.
func (e *engine) prepareAgain(record store.Session, in api.ResumeSession) (session.Start, error) {
	start, err := e.prepare(in.Caller, record.Dir, cmp.Or(in.Runtime, record.Runtime), record.HostChoice)
	if err == nil {
		_, err = e.applyProfile(&start, in.Caller, cmp.Or(in.Profile, record.Profile), record.Dir)
	}
	if err != nil {
		return start, err
	}
	if start.Backend != record.Backend && !in.AnyBackend {
		return start, api.OtherBackend.With(api.Args{Name: record.Name})
	}
	return start, nil
}
