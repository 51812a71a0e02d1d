package engine

import (
	"context"
	"log/slog"
	"path/filepath"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/launch"
	"kaiwu/engine/session"
	"kaiwu/engine/settings"
	"kaiwu/engine/workspace"
)

// createWithWorktree first makes the worktree, if the new session asks for one.
func (e *engine) createWithWorktree(ctx context.Context, in api.NewSession) (api.Session, error) {
	ctx = context.WithoutCancel(ctx)
	if !in.Worktree {
		return e.create(ctx, in, nil)
	}
	if !filepath.IsAbs(in.Dir) {
		return api.Session{}, api.FolderMissing.With(api.Args{Path: in.Dir})
	}
	if workspace.CheckoutRunsPrograms(ctx, in.Dir) && !e.trusts(ctx, in.Caller, in.Dir) {
		return api.Session{}, api.WorktreeUntrusted.With(api.Args{Path: in.Dir})
	}
	worktree, dir, err := workspace.AddWorktree(ctx, in.Dir, filepath.Join(e.home.Data, "worktrees"), in.Name)
	if err != nil {
		return api.Session{}, err
	}
	in.Dir = dir
	started, err := e.create(ctx, in, worktree)
	if err != nil {
		if err := workspace.RemoveWorktree(ctx, worktree); err != nil {
			slog.Warn("cannot remove the worktree of a session that did not start", "error", err)
		}
	}
	return started, err
}

// trusts reports whether a session in dir would start without the trust question.
func (e *engine) trusts(ctx context.Context, caller api.Caller, dir string) bool {
	current, _ := e.settings()
	sources := launch.TrustSources(caller.Env, dir)
	recorded, _ := e.services.Store.TrustsAny(ctx, sources)
	return recorded || launch.ClaudeTrusts(caller.Env, sources) || current.Claude.WorkspaceTrust == settings.Trust
}

// removeSafely removes a session, with its worktree if that is known to lose nothing. Otherwise it changes nothing.
func (e *engine) removeSafely(ctx context.Context, s *session.Session) error {
	return e.removeWithWorktree(ctx, s, workspace.CheckWorktree)
}

func (e *engine) removeDeciding(ctx context.Context, s *session.Session, in api.WorktreeDecision) error {
	if err := refuseInside(ctx, in.Discard); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	if !in.Discard {
		return e.remove(ctx, s)
	}
	return e.removeWithWorktree(ctx, s, func(context.Context, *api.Worktree) error { return nil })
}

func (e *engine) removeWithWorktree(ctx context.Context, s *session.Session, check func(context.Context, *api.Worktree) error) error {
	worktree := s.Record().Worktree
	// A copy of the data folder knows of worktrees that are the original's.
	if worktree == nil || e.home.IsCopyOf(filepath.Dir(filepath.Dir(worktree.Path))) {
		return e.remove(ctx, s)
	}
	// Claude can write until it has stopped, hence the second check.
	for _, step := range []func() error{
		func() error { return e.checkAlone(s, worktree) },
		func() error { return check(ctx, worktree) },
		func() error { return s.Stop(ctx) },
		func() error { return check(ctx, worktree) },
		func() error { return workspace.RemoveWorktree(ctx, worktree) },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return e.remove(ctx, s)
}

// checkAlone keeps a worktree from being removed under another session.
func (e *engine) checkAlone(owner *session.Session, worktree *api.Worktree) error {
	root, _ := filepath.EvalSymlinks(worktree.Path)
	inside := func(dir string) bool {
		dir, _ = filepath.EvalSymlinks(dir)
		rest, err := filepath.Rel(root, dir)
		return root != "" && err == nil && filepath.IsLocal(rest)
	}
	sessions, _ := e.list()
	for _, s := range sessions {
		// A session that has left for a worktree of Claude's comes back to where it began.
		if record := s.Record(); s != owner && (inside(record.Dir) || inside(record.Origin)) {
			return api.WorktreeInUse.With(api.Args{Name: record.Name, Path: worktree.Path})
		}
	}
	return nil
}
