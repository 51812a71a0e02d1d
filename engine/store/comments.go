package store

import (
	"context"
	"encoding/json"

	"kaiwu/engine/workspace/draft"
)

const commentsTable = `
	CREATE TABLE comments (
		session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
		id      TEXT NOT NULL,
		data    TEXT NOT NULL,
		PRIMARY KEY (session, id)
	) STRICT;`

// Comments returns a session's draft comments, oldest first.
func (s *Store) Comments(ctx context.Context, session string) ([]draft.Comment, error) {
	var list []byte
	var drafts []draft.Comment
	err := s.db.QueryRowContext(ctx, `SELECT json_group_array(json(data) ORDER BY rowid) FROM comments WHERE session = ?`, session).Scan(&list)
	if err == nil {
		err = json.Unmarshal(list, &drafts)
	}
	return drafts, s.explain(err)
}

// AddComment stores a draft, unless its id is taken.
func (s *Store) AddComment(ctx context.Context, session string, comment draft.Comment) (added bool, err error) {
	data, _ := json.Marshal(comment) // plain data cannot fail
	return s.changes(ctx, `INSERT INTO comments VALUES (?, ?, ?) ON CONFLICT DO NOTHING`, session, comment.ID, string(data))
}

// EditComment replaces the text of a draft.
func (s *Store) EditComment(ctx context.Context, session, id, text string) (found bool, err error) {
	return s.changes(ctx, `UPDATE comments SET data = json_set(data, '$.text', ?3) WHERE session = ?1 AND id = ?2`, session, id, text)
}

// RemoveComment forgets a draft.
func (s *Store) RemoveComment(ctx context.Context, session, id string) (found bool, err error) {
	return s.changes(ctx, `DELETE FROM comments WHERE session = ? AND id = ?`, session, id)
}

// changes runs a statement and reports whether it touched a row.
func (s *Store) changes(ctx context.Context, statement string, args ...any) (bool, error) {
	result, err := s.db.ExecContext(ctx, statement, args...)
	if err != nil {
		return false, s.explain(err)
	}
	count, err := result.RowsAffected()
	return count > 0, s.explain(err)
}
