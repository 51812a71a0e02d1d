package engine

import (
	"context"
	"os"
	"path/filepath"

	"kaiwu/engine/api"
	"kaiwu/engine/session"
	"kaiwu/engine/workspace"
)

// remover forgets sessions, along with their shells, their attachments and the worktrees that Kaiwu made for them.
type remover struct {
	sessions *roster
	setup    setup
	shells   *shells
}

func (rm remover) register(r routes) {
	action(r, api.Remove, func(ctx context.Context, s *session.Session, _ api.Ref) error {
		return rm.removeSafely(context.WithoutCancel(ctx), s)
	})
	action(r, api.RemoveDeciding, rm.removeDeciding)
}

func (rm remover) remove(ctx context.Context, s *session.Session) error {
	if err := s.Remove(ctx); err != nil {
		return err
	}
	rm.forget(s)
	return rm.shells.close(ctx, s)
}

func (rm remover) forget(s *session.Session) {
	_ = os.RemoveAll(rm.setup.attachmentsDir(s.View().ID))
	rm.sessions.drop(s)
}

// removeSafely removes a session, with its worktree if that is known to lose nothing. Otherwise it changes nothing.
func (rm remover) removeSafely(ctx context.Context, s *session.Session) error {
	return rm.removeWithWorktree(ctx, s, workspace.CheckWorktree)
}

func (rm remover) removeDeciding(ctx context.Context, s *session.Session, in api.WorktreeDecision) error {
	if err := refuseInside(ctx, in.Discard); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	if !in.Discard {
		return rm.remove(ctx, s)
	}
	return rm.removeWithWorktree(ctx, s, func(context.Context, *api.Worktree) error { return nil })
}

func (rm remover) removeWithWorktree(ctx context.Context, s *session.Session, check func(context.Context, *api.Worktree) error) error {
	worktree := s.Record().Worktree
	// A copy of the data folder knows of worktrees that are the original's.
	if worktree == nil || rm.setup.home.IsCopyOf(filepath.Dir(filepath.Dir(worktree.Path))) {
		return rm.remove(ctx, s)
	}
	// Claude and the shell can write until they have stopped, hence the second check.
	for _, step := range []func() error{
		func() error { return rm.checkAlone(s, worktree) },
		func() error { return check(ctx, worktree) },
		func() error { return s.Stop(ctx) },
		func() error { return rm.shells.close(ctx, s) },
		func() error { return check(ctx, worktree) },
		func() error { return workspace.RemoveWorktree(ctx, worktree) },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return rm.remove(ctx, s)
}

// checkAlone keeps a worktree from being removed under another session.
func (rm remover) checkAlone(owner *session.Session, worktree *api.Worktree) error {
	root, _ := filepath.EvalSymlinks(worktree.Path)
	inside := func(dir string) bool {
		dir, _ = filepath.EvalSymlinks(dir)
		rest, err := filepath.Rel(root, dir)
		return root != "" && err == nil && filepath.IsLocal(rest)
	}
	for _, s := range rm.sessions.all() {
		// A session that has left for a worktree of Claude's comes back to where it began.
		if record := s.Record(); s != owner && (inside(record.Dir) || inside(record.Origin)) {
			return api.WorktreeInUse.With(api.Args{Name: record.Name, Path: worktree.Path})
		}
	}
	return nil
}
