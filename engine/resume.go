package engine

import (
	"cmp"
	"context"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/transcript"
	"kaiwu/engine/session"
	"kaiwu/engine/store"
)

// exitPatience is how long a message waits to learn whether the last engine took its session's Claude along.
const exitPatience = 5 * time.Second

// resumer starts the Claude of an existing session again.
type resumer struct {
	plans         planner
	conversations *conversations
	// waking is locked, by a session's id, while a message resumes it, so that the next message does not try too.
	waking locks
}

func (re *resumer) register(r routes) {
	query(r, api.Resume, re.resume)
	query(r, api.Restart, re.restart)
}

func (re *resumer) resume(ctx context.Context, s *session.Session, in api.ResumeSession) (api.Session, error) {
	if view := s.View(); view.State.Live() {
		return api.Session{}, api.AlreadyRunning.With(api.Args{Name: view.Name})
	}
	ctx = context.WithoutCancel(ctx)
	start, err := re.prepareResume(ctx, s, in)
	if err != nil {
		return api.Session{}, err
	}
	return re.startAgain(ctx, s, start)
}

// wake resumes a session that stopped with the last engine. If it cannot, the conversation says why.
func (re *resumer) wake(ctx context.Context, s *session.Session, caller api.Caller) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), exitPatience)
	defer cancel()
	if !s.Dormant(ctx) {
		return
	}
	defer re.waking.lock(s.View().ID)()
	if !s.View().Dormant {
		return
	}
	if _, err := re.resume(ctx, s, api.ResumeSession{Caller: caller}); err != nil {
		s.StaysStopped(api.AsProblem(err))
	}
}

// restart stops Claude only once it is sure that another can start.
func (re *resumer) restart(ctx context.Context, s *session.Session, in api.ResumeSession) (api.Session, error) {
	ctx = context.WithoutCancel(ctx)
	before := s.Record()
	start, err := re.prepareResume(ctx, s, in)
	if err == nil {
		err = s.Stop(ctx)
	}
	if err != nil {
		return api.Session{}, err
	}
	// Until it stopped, Claude could move, switch the conversation, or record its first words.
	if after := s.Record(); start.Fresh || after.Dir != before.Dir || after.Conversation != before.Conversation {
		if start, err = re.prepareResume(ctx, s, in); err != nil {
			return api.Session{}, err
		}
	}
	return re.startAgain(ctx, s, start)
}

func (re *resumer) startAgain(ctx context.Context, s *session.Session, start session.Start) (api.Session, error) {
	err := re.conversations.open(start.ClaudeDir, start.Launch.Conversation, s, func() error { return s.Start(ctx, start) })
	return *s.View(), err
}

// prepareResume works out how the session's Claude starts again. It finds every reason to refuse that can be known
// beforehand and leaves a running Claude alone, so that a restart can ask before it stops anything.
func (re *resumer) prepareResume(ctx context.Context, s *session.Session, in api.ResumeSession) (session.Start, error) {
	s.CatchUp(transcript.Whereabouts)
	record := s.Record()
	path := transcript.Locate(record.ClaudeDir, record.Conversation, record.Transcript)
	// Claude refuses to resume a conversation in which nothing was said.
	fresh := in.NewConversation || !transcript.Resumable(path)
	// If something was said, the transcript is missing or damaged. Kaiwu 0.1.0 did not store Said, so output tokens count too.
	if fresh && !in.NewConversation && (record.Said || record.Usage.OutputTokens > 0) {
		return session.Start{}, whyNotResumable(record, path)
	}
	if !fresh {
		record.Dir = transcript.StartDir(path, record.Dir)
	}
	start, err := re.plans.prepareAgain(record, in)
	if err != nil {
		return start, err
	}
	start.Fresh, start.Launch.Dir = fresh, record.Dir
	start.Launch.Args = append(re.plans.leadArguments(record.ID, start.Launch.Env), record.ClaudeArgs...)
	if !fresh {
		if start.ClaudeDir != record.ClaudeDir {
			return start, api.OtherClaudeDir.With(api.Args{Name: record.Name, Path: record.ClaudeDir})
		}
		start.Launch.Conversation = record.Conversation
	}
	return start, cmp.Or(re.conversations.checkNotOpen(start.ClaudeDir, start.Launch.Conversation, s), re.plans.checkRuntime(ctx, start))
}

func whyNotResumable(record store.Session, path string) error {
	if _, err := transcript.History(path); err != nil {
		return api.TranscriptUnreadable.With(api.Args{Path: path, Detail: err.Error()})
	}
	return api.TranscriptGone.With(api.Args{Name: record.Name, Path: record.Transcript})
}
