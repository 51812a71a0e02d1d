package engine

import (
	"context"

	"kaiwu/engine/api"
	"kaiwu/engine/session"
	"kaiwu/engine/workspace"
)

// workspaceRoutes show the files and the git changes in a session's folder.
type workspaceRoutes struct{ comments comments }

func (w workspaceRoutes) register(r routes) {
	ofRepository(r, api.ListChanges, func(ctx context.Context, _ *session.Session, repository *workspace.Repository, _ api.Ref) (api.Changes, error) {
		return repository.Changes(ctx)
	})
	ofRepository(r, api.ReadDiff, func(ctx context.Context, s *session.Session, repository *workspace.Repository, in api.DiffRequest) (api.Diff, error) {
		drafts, err := w.comments.drafts(ctx, s)
		if err != nil {
			return api.Diff{}, err
		}
		return repository.Diff(ctx, in, drafts)
	})
	query(r, api.Branch, func(ctx context.Context, s *session.Session, _ api.Ref) (string, error) {
		return workspace.Branch(ctx, s.View().Dir)
	})
	query(r, api.CompleteFile, func(ctx context.Context, s *session.Session, in api.FileQuery) ([]string, error) {
		return workspace.Complete(ctx, s.View().Dir, in.Text, in.Limit)
	})
}

func ofRepository[In addressed, Out any](r routes, name api.Method[In, Out],
	serve func(context.Context, *session.Session, *workspace.Repository, In) (Out, error),
) {
	query(r, name, func(ctx context.Context, s *session.Session, in In) (none Out, err error) {
		repository, err := workspace.Open(ctx, s.View().Dir)
		if err != nil {
			return none, err
		}
		return serve(ctx, s, repository, in)
	})
}
