package engine

import (
	"cmp"
	"context"

	"kaiwu/engine/api"
	"kaiwu/engine/attachments"
	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/session"
)

// sender gives a message its attachments and review comments, and puts it into its session's outbox.
type sender struct {
	setup    setup
	comments comments
	// wake resumes the session if it stopped with an earlier engine.
	wake func(context.Context, *session.Session, api.Caller)
	// commenting is locked, by a session's id, while its draft comments go into a message, so that they go into only one.
	commenting locks
}

func (sd *sender) register(r routes) { action(r, api.Send, sd.send) }

func (sd *sender) send(ctx context.Context, s *session.Session, message api.Message) error {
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
	err := sd.sendWithExtras(ctx, s, message, forLead)
	if err == nil && message.Caller != nil {
		sd.wake(ctx, s, *message.Caller)
	}
	return err
}

func (sd *sender) sendWithExtras(ctx context.Context, s *session.Session, message api.Message, forLead bool) (err error) {
	var extras api.Extras
	// The drafts are the user's, so they never go unasked with what Claude itself sends.
	unasked := message.Comments == api.CommentsIfForLead && forLead && prompt.Command(message.Text) == "" && callingSession(ctx) == ""
	if drafts, _ := sd.comments.drafts(ctx, s); len(drafts) > 0 && (unasked || message.Comments == api.WithComments) {
		defer sd.commenting.lock(s.View().ID)()
		if extras.Comments, err = sd.comments.list(ctx, s); err != nil {
			return err
		}
	}
	if extras.Attachments, err = attachments.Copy(sd.setup.attachmentsDir(s.View().ID), message.Files); err != nil {
		return err
	}
	message.Files, message.Comments, message.Extras = nil, api.WithoutComments, nil
	if len(extras.Attachments)+len(extras.Comments) > 0 {
		message.Extras = &extras
	}
	if err := s.Outbox.Send(ctx, message); err != nil {
		attachments.Discard(extras.Attachments)
		return err
	}
	for _, sent := range extras.Comments {
		_ = sd.comments.remove(ctx, s, sent.ID) // if that fails, the user still sees it as a draft
	}
	return nil
}
