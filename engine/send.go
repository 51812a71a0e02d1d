package engine

import (
	"cmp"
	"context"
	"path/filepath"

	"kaiwu/engine/api"
	"kaiwu/engine/attachments"
	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/session"
)

func (e *engine) send(ctx context.Context, s *session.Session, message api.Message) error {
	ctx = context.WithoutCancel(ctx)
	forLead := cmp.Or(message.To, api.Lead) == api.Lead
	if prompt.Command(message.Text) != "" && (len(message.Files) > 0 || message.Comments == api.WithComments) {
		return api.CommandWithExtras.With(api.Args{Value: prompt.Command(message.Text)})
	}
	if controls, isControl := prompt.Controls(message.Text); isControl && forLead {
		controls.Mode = message.Mode
		return set(ctx, s, controls)
	}
	if err := refuseInside(ctx, loosensMode(message.Mode, s.View().Mode)); err != nil {
		return err
	}
	err := e.sendWithExtras(ctx, s, message, forLead)
	if err == nil && message.Caller != nil {
		e.wake(ctx, s, *message.Caller)
	}
	return err
}

func (e *engine) sendWithExtras(ctx context.Context, s *session.Session, message api.Message, forLead bool) (err error) {
	var extras api.Extras
	// The drafts are the user's, so they never go unasked with what Claude itself sends.
	unasked := message.Comments == api.CommentsIfForLead && forLead && prompt.Command(message.Text) == "" && callingSession(ctx) == ""
	if drafts, _ := e.services.Store.Comments(ctx, s.View().ID); len(drafts) > 0 && (unasked || message.Comments == api.WithComments) {
		e.commenting.Lock()
		defer e.commenting.Unlock()
		if extras.Comments, err = e.comments(ctx, s); err != nil {
			return err
		}
	}
	if extras.Attachments, err = attachments.Copy(e.attachmentsDir(s.View().ID), message.Files); err != nil {
		return err
	}
	message.Files, message.Comments, message.Extras = nil, api.WithoutComments, nil
	if len(extras.Attachments)+len(extras.Comments) > 0 {
		message.Extras = &extras
	}
	if err := s.Send(ctx, message); err != nil {
		attachments.Discard(extras.Attachments)
		return err
	}
	for _, sent := range extras.Comments {
		_, _ = e.services.Store.RemoveComment(ctx, s.View().ID, sent.ID) // one that stays shows as a draft
	}
	return nil
}

func (e *engine) attachmentsDir(session string) string {
	return filepath.Join(e.home.Data, "attachments", session)
}
