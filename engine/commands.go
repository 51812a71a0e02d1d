package engine

import (
	"context"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/commands"
	"kaiwu/engine/session"
)

func (e *engine) composerRoutes(r routes) {
	query(e, r, api.ListCommands, func(_ context.Context, s *session.Session, _ api.Ref) ([]api.Command, error) {
		record := s.Record()
		return commands.List(record.ClaudeDir, record.Dir), nil
	})
	action(e, r, api.DropDraft, func(_ context.Context, s *session.Session, _ api.Ref) error { return s.DropDraft() })
}
