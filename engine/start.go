package engine

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/launch"
	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/claude/status"
	"kaiwu/engine/claude/transcript"
	"kaiwu/engine/driver"
	"kaiwu/engine/history"
	"kaiwu/engine/session"
	"kaiwu/engine/settings"
	"kaiwu/engine/store"
)

// createOrContinue gives a session that resumes a conversation its whole id, and its own folder unless one is named.
func (e *engine) createOrContinue(ctx context.Context, in api.NewSession) (api.Session, error) {
	if in.Conversation == "" {
		return e.createWithWorktree(ctx, in)
	}
	conversation, err := history.Find(e.scope(api.HistoryScope{Caller: in.Caller}).ClaudeDirs, in.Conversation)
	switch {
	case api.UnknownHistory.Is(err), err == nil && !transcript.Resumable(conversation.Path):
		return api.Session{}, api.UnknownConversation.With(api.Args{Value: in.Conversation})
	case err != nil:
		return api.Session{}, err
	}
	if in.Conversation = conversation.ID; in.Dir == "" {
		in.Dir = cmp.Or(transcript.PlaceOf(conversation.Path).StartDir(), conversation.Dir)
		if _, err := os.Stat(in.Dir); err != nil {
			return api.Session{}, api.ConversationFolderGone.With(api.Args{Value: conversation.ID, Path: in.Dir})
		}
	}
	started, err := e.createWithWorktree(ctx, in)
	if api.UnknownConversation.Is(err) {
		err = api.ConversationElsewhere.With(api.Args{Value: conversation.ID, Path: conversation.ClaudeDir})
	}
	return started, err
}

func (e *engine) create(ctx context.Context, in api.NewSession, worktree *api.Worktree) (api.Session, error) {
	ctx = context.WithoutCancel(ctx)
	own := launch.ReadArguments(in.ClaudeArgs)
	controls := in.Controls.Or(own.Controls)
	if err := checkNew(in); err != nil {
		return api.Session{}, err
	}
	if err := refuseInside(ctx, e.loosensCaller(ctx, controls.Mode)); err != nil {
		return api.Session{}, err
	}
	first, isControl := prompt.Controls(in.Prompt)
	if controls = first.Or(controls); isControl {
		in.Prompt = ""
	}
	start, err := e.prepare(in.Caller, in.Dir, in.Runtime, in.Host)
	if err == nil {
		controls, err = e.applyDefaults(ctx, &start, in, controls)
	}
	if err != nil {
		return api.Session{}, err
	}
	if own.Withheld {
		start.Backend += "+inline" // no later start can be sure to reach the same one
	}
	start.Launch.Args, start.Launch.Conversation = in.ClaudeArgs, in.Conversation
	start.Launch.Cols, start.Launch.Rows = in.Cols, in.Rows
	record := store.Session{
		Name: strings.TrimSpace(in.Name), Dir: in.Dir, Created: time.Now().Round(0), Runtime: start.Runtime,
		ClaudeArgs: own.Lasting, Chosen: controls, Worktree: worktree,
	}
	if conversation := cmp.Or(in.Conversation, own.Conversation); conversation != "" {
		if record.Transcript = transcript.Find(start.ClaudeDir, conversation); record.Transcript != "" {
			record.Conversation, record.Said = conversation, transcript.Resumable(record.Transcript)
		} else if in.Conversation != "" {
			return api.Session{}, api.UnknownConversation.With(api.Args{Value: conversation})
		}
	}

	e.starting.Lock()
	defer e.starting.Unlock()
	s, err := e.add(ctx, record, start, in.Prompt)
	if err != nil {
		return api.Session{}, err
	}
	return *s.View(), nil
}

func checkNew(in api.NewSession) error {
	if in.Prompt != "" {
		if err := api.CheckText(in.Prompt); err != nil {
			return err
		}
	}
	return in.Controls.Check()
}

// add starts a new session, and leaves nothing of it if that fails.
func (e *engine) add(ctx context.Context, record store.Session, start session.Start, firstPrompt string) (*session.Session, error) {
	record.ID = e.newID()
	if record.Name == "" {
		record.Name = e.nameFor(record.Dir)
	} else if err := e.checkName(record.Name, nil); err != nil {
		return nil, err
	}
	if err := e.checkNotOpen(start.ClaudeDir, record.Conversation, nil); err != nil {
		return nil, err
	}
	start.Launch.Args = append(e.leadArguments(record.ID, start.Launch.Env), start.Launch.Args...)
	s := session.New(e.services, record)
	e.edit(func(sessions []*session.Session) []*session.Session { return append(sessions, s) })
	err := s.Start(ctx, start)
	if err == nil && firstPrompt != "" {
		err = s.Send(ctx, api.Message{ID: api.NewMessageID(), Text: firstPrompt})
	}
	if err != nil {
		_ = s.Remove(ctx) // with a full disk, there is nothing stored to remove
		e.forget(s)
	}
	return s, err
}

func (e *engine) leadArguments(session string, env []string) []string {
	return append([]string{launch.AllowReading(e.attachmentsDir(session))}, launch.ForLead(env, e.kaiwu, session)...)
}

// prepare works out a start from the caller's environment and the settings.
func (e *engine) prepare(caller api.Caller, dir string, runtime api.Runtime, host string) (session.Start, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() || !filepath.IsAbs(dir) {
		return session.Start{}, api.FolderMissing.With(api.Args{Path: dir})
	}
	current, err := e.settings()
	if err != nil {
		return session.Start{}, err
	}
	features := settings.LoadFeatures(caller.Env)
	if runtime, err = chooseRuntime(runtime, current, features); err != nil {
		return session.Start{}, err
	}
	hostSetting, _ := settings.Pick(settings.Defaults(), settings.KeyTerminalHost)
	if err := api.OneOf(api.UnknownHost, host, hostSetting.Choices); err != nil {
		return session.Start{}, err
	}
	claude, err := launch.Find(current.Claude.Path, caller.Env)
	if err != nil {
		return session.Start{}, err
	}
	env := launch.Environment(caller.Env, append(e.home.Environment(), "PWD="+dir)...)
	if current.Claude.AgentTeams {
		env = launch.WithTeams(env)
	}
	return session.Start{
		Runtime: runtime, HostChoice: host, Backend: launch.BackendFingerprint(env, dir), ClaudeDir: launch.ClaudeDir(env),
		Launch: driver.Launch{
			Claude: claude, Env: env, Host: cmp.Or(host, current.Claude.TerminalHost), LiveControls: features.RuntimeControl,
			Options: driver.Options{
				MaxThinkingTokens: current.Claude.MaxThinkingTokens, Checkpoints: current.Claude.Checkpoints, Advanced: current.Claude.AdvancedOptions,
			},
		},
	}, nil
}

// checkNotOpen keeps a conversation from getting a second Claude, Kaiwu's or any other. That of own, which may be nil, does not count.
func (e *engine) checkNotOpen(claudeDir, conversation string, own *session.Session) error {
	if conversation == "" {
		return nil
	}
	sessions, _ := e.list()
	ownPID := 0
	for _, s := range sessions {
		if view := s.View(); s == own {
			ownPID = view.PID
		} else if view.State.Live() && view.ClaudeSession == conversation {
			return api.ConversationOpen.With(api.Args{Count: view.PID})
		}
	}
	if holder := status.Holder(claudeDir, conversation, ownPID); holder != 0 {
		return api.ConversationOpen.With(api.Args{Count: holder})
	}
	return nil
}
