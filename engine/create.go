package engine

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/launch"
	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/claude/transcript"
	"kaiwu/engine/history"
	"kaiwu/engine/session"
	"kaiwu/engine/store"
	"kaiwu/engine/workspace"
)

// creator starts new sessions.
type creator struct {
	sessions      *roster
	services      *session.Services
	names         *names
	conversations *conversations
	plans         planner
	// discard takes a session that did not start off the list.
	discard func(*session.Session)
}

func (c creator) register(r routes) { method(r, api.New, c.createOrContinue) }

// createOrContinue first looks up the conversation that the new session is to resume, if any. That may be named by
// the start of its id, and its folder is the session's unless another is given.
func (c creator) createOrContinue(ctx context.Context, in api.NewSession) (api.Session, error) {
	if in.Conversation == "" {
		return c.createWithWorktree(ctx, in)
	}
	conversation, err := history.Find(c.conversations.scope(api.HistoryScope{Caller: in.Caller}).ClaudeDirs, in.Conversation)
	switch {
	case api.UnknownHistory.Is(err), err == nil && !transcript.Resumable(conversation.Path):
		return api.Session{}, api.UnknownConversation.With(api.Args{Value: in.Conversation})
	case err != nil:
		return api.Session{}, err
	}
	if in.Conversation = conversation.ID; in.Dir == "" {
		in.Dir = cmp.Or(transcript.PlaceOf(conversation.Path).StartDir(), conversation.Dir)
		if _, err := os.Stat(in.Dir); err != nil {
			return api.Session{}, api.ConversationFolderGone.With(api.Args{ID: conversation.ID, Path: in.Dir})
		}
	}
	started, err := c.createWithWorktree(ctx, in)
	if api.UnknownConversation.Is(err) {
		err = api.ConversationElsewhere.With(api.Args{ID: conversation.ID, Path: conversation.ClaudeDir})
	}
	return started, err
}

// createWithWorktree first makes the worktree, if the new session asks for one.
func (c creator) createWithWorktree(ctx context.Context, in api.NewSession) (api.Session, error) {
	ctx = context.WithoutCancel(ctx)
	if !in.Worktree {
		return c.create(ctx, in, nil)
	}
	if !filepath.IsAbs(in.Dir) {
		return api.Session{}, api.FolderMissing.With(api.Args{Path: in.Dir})
	}
	if workspace.CheckoutRunsPrograms(ctx, in.Dir) && !c.plans.trusts(ctx, in.Caller, in.Dir) {
		return api.Session{}, api.WorktreeUntrusted.With(api.Args{Path: in.Dir})
	}
	worktree, dir, err := workspace.AddWorktree(ctx, in.Dir, filepath.Join(c.plans.setup.home.Data, "worktrees"), in.Name)
	if err != nil {
		return api.Session{}, err
	}
	in.Dir = dir
	started, err := c.create(ctx, in, worktree)
	if err != nil {
		if err := workspace.RemoveWorktree(ctx, worktree); err != nil {
			slog.Warn("cannot remove the worktree of a session that did not start", "error", err)
		}
	}
	return started, err
}

func (c creator) create(ctx context.Context, in api.NewSession, worktree *api.Worktree) (api.Session, error) {
	ctx = context.WithoutCancel(ctx)
	own := launch.ReadArguments(in.ClaudeArgs)
	controls := in.Controls.Or(own.Controls)
	if err := checkNew(in); err != nil {
		return api.Session{}, err
	}
	if err := refuseInside(ctx, c.sessions.loosensCaller(ctx, controls.Mode)); err != nil {
		return api.Session{}, err
	}
	first, isControl := prompt.Controls(in.Prompt)
	if controls = first.Or(controls); isControl {
		in.Prompt = ""
	}
	start, err := c.plans.prepare(in.Caller, in.Dir, in.Runtime, in.Host)
	if err == nil {
		controls, err = c.applyDefaults(ctx, &start, in, controls)
	}
	if err != nil {
		return api.Session{}, err
	}
	if own.Withheld {
		start.Backend += "+inline" // the arguments chose a backend and are not stored, so a resume has to ask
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

	return c.add(ctx, record, start, in.Prompt)
}

func checkNew(in api.NewSession) error {
	if in.Prompt != "" {
		if err := api.CheckText(in.Prompt); err != nil {
			return err
		}
	}
	return in.Controls.Check()
}

// applyDefaults gives a new session its profile, and returns its controls with the settings' in place of those not chosen.
func (c creator) applyDefaults(ctx context.Context, start *session.Start, in api.NewSession, chosen api.Controls) (api.Controls, error) {
	current, err := c.plans.setup.settings()
	if err != nil {
		return chosen, err
	}
	profile, err := c.plans.applyProfile(start, in.Caller, cmp.Or(in.Profile, current.Claude.Profile), in.Dir)
	defaults := current.Claude.Controls.Without(api.Controls{Model: profile.Model})
	if refuseInside(ctx, c.sessions.loosensCaller(ctx, defaults.Mode)) != nil {
		defaults.Mode = ""
	}
	return chosen.Or(defaults), err
}

// add names a new session, lists it and starts it. If that fails, nothing of it is left.
func (c creator) add(ctx context.Context, record store.Session, start session.Start, firstPrompt string) (view api.Session, err error) {
	if record.ID, record.Name, err = c.names.reserveNew(record.Name, record.Dir); err != nil {
		return view, err
	}
	release := sync.OnceFunc(func() { c.names.release(record.ID, record.Name) })
	defer release()
	start.Launch.Args = append(c.plans.leadArguments(record.ID, start.Launch.Env), start.Launch.Args...)
	err = c.conversations.open(start.ClaudeDir, record.Conversation, nil, func() error {
		s := session.New(c.services, record)
		c.sessions.add(s)
		release()
		err := s.Start(ctx, start)
		if err == nil && firstPrompt != "" {
			err = s.Outbox.Send(ctx, api.Message{ID: api.NewMessageID(), Text: firstPrompt})
		}
		if err != nil {
			_ = s.Remove(ctx) // this fails on a full disk, where nothing was stored either
			c.discard(s)
		}
		view = *s.View()
		return err
	})
	return view, err
}
