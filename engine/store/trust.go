package store

import (
	"context"
	"encoding/json"
)

// Trust records that the user trusts a folder.
func (s *Store) Trust(ctx context.Context, dir string) error {
	_, err := s.db.ExecContext(ctx, `INSERT INTO trusted_folders (path) VALUES (?) ON CONFLICT DO NOTHING`, dir)
	return s.explain(err)
}

// TrustsAny reports whether one of the folders has been recorded.
func (s *Store) TrustsAny(ctx context.Context, dirs []string) (bool, error) {
	var found bool
	list, _ := json.Marshal(dirs)
	row := s.db.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM trusted_folders WHERE path IN (SELECT value FROM json_each(?)))`, string(list))
	err := row.Scan(&found)
	return found, s.explain(err)
}
