package engine

import (
	"context"

	"kaiwu/engine/api"
	"kaiwu/engine/session"
	"kaiwu/engine/store"
	"kaiwu/engine/workspace"
	"kaiwu/engine/workspace/draft"
)

const commentIDLength = 5

// comments keeps the review comments that the user has drafted and not yet sent.
type comments struct{ database *store.Store }

func (c comments) register(r routes) {
	ofRepository(r, api.AddComment, c.add)
	query(r, api.ListComments, func(ctx context.Context, s *session.Session, _ api.Ref) ([]api.Comment, error) {
		return c.list(ctx, s)
	})
	action(r, api.EditComment, c.edit)
	action(r, api.RemoveComment, func(ctx context.Context, s *session.Session, in api.CommentRef) error {
		return c.remove(ctx, s, in.Comment)
	})
}

// drafts returns a session's comments as they are stored. Unlike list, it does not run git.
func (c comments) drafts(ctx context.Context, s *session.Session) ([]draft.Comment, error) {
	return c.database.Comments(ctx, s.View().ID)
}

// list returns a session's comments, each where its lines are now.
func (c comments) list(ctx context.Context, s *session.Session) ([]api.Comment, error) {
	drafts, err := c.drafts(ctx, s)
	return workspace.Place(ctx, s.View().Dir, drafts), err
}

func (c comments) add(ctx context.Context, s *session.Session, repository *workspace.Repository, in api.NewComment) (api.Comment, error) {
	if err := api.CheckText(in.Text); err != nil {
		return api.Comment{}, err
	}
	comment, err := repository.Draft(ctx, in)
	for added := false; err == nil && !added; {
		comment.ID = api.NewID("c", commentIDLength)
		added, err = c.database.AddComment(ctx, s.View().ID, comment)
	}
	if err != nil {
		return api.Comment{}, err
	}
	return workspace.Place(ctx, s.View().Dir, []draft.Comment{comment})[0], nil
}

func (c comments) edit(ctx context.Context, s *session.Session, in api.CommentEdit) error {
	if err := api.CheckText(in.Text); err != nil {
		return err
	}
	found, err := c.database.EditComment(ctx, s.View().ID, in.Comment, in.Text)
	return commentError(in.Comment, found, err)
}

func (c comments) remove(ctx context.Context, s *session.Session, id string) error {
	found, err := c.database.RemoveComment(ctx, s.View().ID, id)
	return commentError(id, found, err)
}

func commentError(id string, found bool, err error) error {
	if err == nil && !found {
		return api.UnknownComment.With(api.Args{Value: id})
	}
	return err
}
