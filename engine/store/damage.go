package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"kaiwu/engine/api"
)

// OpenAndLoad is how the engine begins. A damaged database is set aside, never deleted,
// and this call fails to say so; the next one makes a new database.
func OpenAndLoad(ctx context.Context, path string) (*Store, []Saved, error) {
	store, err := Open(ctx, path)
	var saved []Saved
	if err == nil {
		if err = store.check(ctx); err == nil {
			saved, err = store.Load(ctx)
		}
		if err != nil {
			_ = store.Close()
		}
	}
	if api.DatabaseDamaged.Is(err) {
		err = setAside(path)
	}
	return store, saved, err
}

func (s *Store) check(ctx context.Context) error {
	var verdict string
	if err := s.db.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&verdict); err != nil || verdict == "ok" {
		return s.explain(err)
	}
	return api.DatabaseDamaged.With(api.Args{Path: s.path, Detail: verdict})
}

func setAside(path string) error {
	aside := path + ".damaged-" + time.Now().Format("20060102-150405.000")
	// The main file goes last: a new one must never meet the old one's journal.
	for _, suffix := range []string{"-wal", "-shm", ""} {
		if err := os.Rename(path+suffix, aside+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return api.StorageFailed.With(api.Args{Path: path, Detail: err.Error()})
		}
	}
	return api.DatabaseSetAside.With(api.Args{Path: aside})
}
