package engine

import (
	"context"
	"crypto/rand"
	"strings"

	"kaiwu/engine/api"
	"kaiwu/engine/session"
	"kaiwu/engine/workspace"
)

func (e *engine) workspaceRoutes(r routes) {
	ofRepository(e, r, api.ListChanges, func(ctx context.Context, _ *session.Session, repository *workspace.Repository, _ api.Ref) (api.Changes, error) {
		return repository.Changes(ctx)
	})
	ofRepository(e, r, api.ReadDiff, func(ctx context.Context, s *session.Session, repository *workspace.Repository, in api.DiffRequest) (api.Diff, error) {
		drafts, err := e.services.Store.Comments(ctx, s.View().ID)
		if err != nil {
			return api.Diff{}, err
		}
		return repository.Diff(ctx, in, drafts)
	})
	query(e, r, api.Branch, func(ctx context.Context, s *session.Session, _ api.Ref) (string, error) {
		return workspace.Branch(ctx, s.View().Dir)
	})
	query(e, r, api.CompleteFile, func(ctx context.Context, s *session.Session, in api.FileQuery) ([]string, error) {
		return workspace.Complete(ctx, s.View().Dir, in.Text, in.Limit)
	})
	ofRepository(e, r, api.AddComment, e.addComment)
	query(e, r, api.ListComments, func(ctx context.Context, s *session.Session, _ api.Ref) ([]api.Comment, error) {
		return e.comments(ctx, s)
	})
	action(e, r, api.EditComment, func(ctx context.Context, s *session.Session, in api.CommentEdit) error {
		if err := api.CheckText(in.Text); err != nil {
			return err
		}
		found, err := e.services.Store.EditComment(ctx, s.View().ID, in.Comment, in.Text)
		return commentError(in.Comment, found, err)
	})
	action(e, r, api.RemoveComment, func(ctx context.Context, s *session.Session, in api.CommentRef) error {
		found, err := e.services.Store.RemoveComment(ctx, s.View().ID, in.Comment)
		return commentError(in.Comment, found, err)
	})
	action(e, r, api.RemoveDeciding, e.removeDeciding)
}

func ofRepository[In addressed, Out any](e *engine, r routes, name api.Method[In, Out],
	serve func(context.Context, *session.Session, *workspace.Repository, In) (Out, error),
) {
	query(e, r, name, func(ctx context.Context, s *session.Session, in In) (none Out, err error) {
		repository, err := workspace.Open(ctx, s.View().Dir)
		if err != nil {
			return none, err
		}
		return serve(ctx, s, repository, in)
	})
}

// comments returns a session's drafts, each where its lines are now.
func (e *engine) comments(ctx context.Context, s *session.Session) ([]api.Comment, error) {
	drafts, err := e.services.Store.Comments(ctx, s.View().ID)
	return workspace.Place(ctx, s.View().Dir, drafts), err
}

func (e *engine) addComment(ctx context.Context, s *session.Session, repository *workspace.Repository, in api.NewComment) (api.Comment, error) {
	if err := api.CheckText(in.Text); err != nil {
		return api.Comment{}, err
	}
	draft, err := repository.Draft(ctx, in)
	for added := false; err == nil && !added; {
		draft.ID = "c" + strings.ToLower(rand.Text()[:idLength])
		added, err = e.services.Store.AddComment(ctx, s.View().ID, draft)
	}
	if err != nil {
		return api.Comment{}, err
	}
	return workspace.Place(ctx, s.View().Dir, []api.DraftComment{draft})[0], nil
}

func commentError(id string, found bool, err error) error {
	if err == nil && !found {
		return api.UnknownComment.With(api.Args{Value: id})
	}
	return err
}
