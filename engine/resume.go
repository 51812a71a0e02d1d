package engine

import (
	"cmp"
	"context"
	"sync"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/launch"
	claudestream "kaiwu/engine/claude/stream"
	"kaiwu/engine/claude/transcript"
	"kaiwu/engine/driver/terminal"
	"kaiwu/engine/session"
	"kaiwu/engine/settings"
	"kaiwu/engine/store"
)

// exitPatience is how long a message waits to learn whether the last engine took its session's Claude along.
const exitPatience = 5 * time.Second

func (e *engine) resume(ctx context.Context, s *session.Session, in api.ResumeSession) (api.Session, error) {
	if view := s.View(); view.State.Live() {
		return api.Session{}, api.AlreadyRunning.With(api.Args{Name: view.Name})
	}
	ctx = context.WithoutCancel(ctx)
	start, err := e.prepareResume(ctx, s, in)
	if err != nil {
		return api.Session{}, err
	}
	return e.startAgain(ctx, s, start)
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
		s.StaysStopped(api.AsProblem(err))
	}
}

func (e *engine) wakingLock(s *session.Session) *sync.Mutex {
	lock, _ := e.waking.LoadOrStore(s.View().ID, &sync.Mutex{})
	return lock.(*sync.Mutex)
}

// restart stops Claude only once it is sure that another can start.
func (e *engine) restart(ctx context.Context, s *session.Session, in api.ResumeSession) (api.Session, error) {
	ctx = context.WithoutCancel(ctx)
	before := s.Record()
	start, err := e.prepareResume(ctx, s, in)
	if err == nil {
		err = s.Stop(ctx)
	}
	if err != nil {
		return api.Session{}, err
	}
	// Until it stopped, Claude could move, switch the conversation, or record its first words.
	if after := s.Record(); start.Fresh || after.Dir != before.Dir || after.Conversation != before.Conversation {
		if start, err = e.prepareResume(ctx, s, in); err != nil {
			return api.Session{}, err
		}
	}
	return e.startAgain(ctx, s, start)
}

func (e *engine) startAgain(ctx context.Context, s *session.Session, start session.Start) (api.Session, error) {
	e.starting.Lock()
	defer e.starting.Unlock()
	// Another session may have opened the conversation before this one had the lock.
	if err := e.checkNotOpen(start.ClaudeDir, start.Launch.Conversation, s); err != nil {
		return api.Session{}, err
	}
	err := s.Start(ctx, start)
	return *s.View(), err
}

// prepareResume works out how the session's Claude starts again. It has every reason to refuse, and leaves a running Claude alone.
func (e *engine) prepareResume(ctx context.Context, s *session.Session, in api.ResumeSession) (session.Start, error) {
	s.CatchUp(transcript.Whereabouts)
	record := s.Record()
	path := transcript.Locate(record.ClaudeDir, record.Conversation, record.Transcript)
	// Claude refuses to resume a conversation in which nothing was said.
	fresh := in.NewConversation || !transcript.Resumable(path)
	// A session that an earlier version stored has only its usage to show that something was.
	if fresh && !in.NewConversation && (record.Said || record.Usage.OutputTokens > 0) {
		return session.Start{}, whyNotResumable(record, path)
	}
	if !fresh {
		record.Dir = transcript.StartDir(path, record.Dir)
	}
	start, err := e.prepareAgain(record, in)
	if err != nil {
		return start, err
	}
	start.Fresh, start.Launch.Dir = fresh, record.Dir
	start.Launch.Args = append(e.leadArguments(record.ID, start.Launch.Env), record.ClaudeArgs...)
	if !fresh {
		if start.ClaudeDir != record.ClaudeDir {
			return start, api.OtherClaudeDir.With(api.Args{Name: record.Name, Path: record.ClaudeDir})
		}
		start.Launch.Conversation = record.Conversation
	}
	return start, cmp.Or(e.checkNotOpen(start.ClaudeDir, start.Launch.Conversation, s), e.checkRuntime(ctx, start))
}

func whyNotResumable(record store.Session, path string) error {
	if _, err := transcript.History(path); err != nil {
		return api.TranscriptUnreadable.With(api.Args{Path: path, Detail: err.Error()})
	}
	return api.TranscriptGone.With(api.Args{Name: record.Name, Path: record.Transcript})
}

// checkRuntime finds out beforehand what the runtime would refuse.
func (e *engine) checkRuntime(ctx context.Context, start session.Start) error {
	if start.Runtime == api.Terminal {
		return terminal.CheckHost(ctx, start.Launch.Host, e.kaiwu, start.Launch.Env)
	}
	if current, _ := e.settings(); current.Claude.WorkspaceTrust == settings.Reject && !e.trusts(ctx, api.Caller{Env: start.Launch.Env}, start.Launch.Dir) {
		return api.TrustRefused.With(api.Args{Path: start.Launch.Dir})
	}
	if start.Runtime == api.SDK {
		_, err := claudestream.ParseOptions(start.Launch.Options.Advanced)
		return err
	}
	return nil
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
	if !launch.SameBackend(record.Backend, start.Backend) && !in.AnyBackend {
		return start, api.OtherBackend.With(api.Args{Name: record.Name})
	}
	return start, nil
}
