package session

import (
	"context"

	"kaiwu/engine/api"
	"kaiwu/engine/ledger"
	"kaiwu/engine/store"
)

// These stand in for the parts of a session until the engine calls those directly.

func (s *Session) Send(ctx context.Context, m api.Message) error     { return s.Outbox.Send(ctx, m) }
func (s *Session) EditQueue(edit api.QueueEdit) error                { return s.Outbox.Edit(edit) }
func (s *Session) Log() *Log                                         { return s.Conversation.Log() }
func (s *Session) Entries(log *Log) ([]api.Entry, error)             { return s.Conversation.Entries(log) }
func (s *Session) Claims() (*ledger.Claims, error)                   { return s.Conversation.Claims() }
func (s *Session) Answer(ctx context.Context, a api.Answer) error    { return s.Requests.Answer(ctx, a) }
func (s *Session) Set(ctx context.Context, c api.Controls) error     { return s.Controls.Set(ctx, c) }
func (s *Session) ClearDraft(ctx context.Context, d api.Draft) error { return s.Drafts.Clear(ctx, d) }
func (s *Session) RestoreDraft(ctx context.Context) error            { return s.Drafts.Restore(ctx) }
func (s *Session) DropDraft() error                                  { return s.Drafts.Drop() }
func (s *Session) Run(id string) *Session                            { return s.Runs.Find(id) }
func (s *Session) RestoreRun(saved store.Saved) <-chan struct{}      { return s.Runs.Restore(saved) }
func (s *Session) StopRun(ctx context.Context, id string) error      { return s.Runs.Stop(ctx, id) }
func (s *Session) StartRun(ctx context.Context, record store.Session, start Start) (api.Agent, error) {
	return s.Runs.Start(ctx, record, start)
}
