// Package store keeps sessions and their outboxes in SQLite. A write is on disk when it returns.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"syscall"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"kaiwu/engine/api"
)

// migrations[n] takes the database from version n to n+1. Released steps never change.
var migrations = []string{`
	CREATE TABLE sessions (
		id   TEXT PRIMARY KEY,
		data TEXT NOT NULL
	) STRICT;
	-- A message that has left the outbox keeps its row, with no data, so that its id is not accepted twice.
	CREATE TABLE messages (
		session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
		id      TEXT NOT NULL,
		data    TEXT,
		PRIMARY KEY (session, id)
	) STRICT;
	CREATE INDEX pending_messages ON messages (session) WHERE data IS NOT NULL;`,
	`CREATE TABLE trusted_folders (path TEXT PRIMARY KEY) STRICT;`,
	`CREATE TABLE cards (
		session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
		id      TEXT NOT NULL,
		data    TEXT NOT NULL,
		PRIMARY KEY (session, id)
	) STRICT;`,
	commentsTable,
	`CREATE TABLE claims (
		session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
		record  TEXT NOT NULL,
		message TEXT NOT NULL,
		PRIMARY KEY (session, record)
	) STRICT, WITHOUT ROWID;`,
}

// Store is the engine's database.
type Store struct {
	db   *sql.DB
	path string
}

// Open creates or migrates the database at path.
func Open(ctx context.Context, path string) (*Store, error) {
	store := &Store{path: path}
	// SQLite would make the file readable by everyone.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDONLY, 0o600)
	if err != nil {
		return nil, store.explain(err)
	}
	_ = file.Close()

	pragmas := url.Values{"_pragma": {"synchronous(FULL)", "foreign_keys(ON)", "busy_timeout(5000)"}}
	address := url.URL{Scheme: "file", Opaque: (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath(), RawQuery: pragmas.Encode()}
	if store.db, err = sql.Open("sqlite", address.String()); err != nil {
		return nil, store.explain(err)
	}
	store.db.SetMaxOpenConns(1)
	if err := store.migrate(ctx); err != nil {
		_ = store.db.Close()
		return nil, store.explain(err)
	}
	return store, nil
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

func (s *Store) migrate(ctx context.Context) error {
	var version int
	if err := s.db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	if version > len(migrations) {
		return api.DatabaseTooNew.With(api.Args{Path: s.path})
	}
	if _, err := s.db.ExecContext(ctx, "PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	for ; version < len(migrations); version++ {
		err := s.write(ctx, func(tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, fmt.Sprintf("%s; PRAGMA user_version = %d", migrations[version], version+1))
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) write(ctx context.Context, change func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return s.explain(err)
	}
	if err := change(tx); err != nil {
		_ = tx.Rollback()
		return s.explain(err)
	}
	return s.explain(tx.Commit())
}

func (s *Store) explain(err error) error {
	if err == nil {
		return nil
	}
	if _, ok := errors.AsType[*api.Problem](err); ok {
		return err
	}
	code := api.StorageFailed
	failure, ok := errors.AsType[*sqlite.Error](err)
	if ok && (failure.Code()&0xff == sqlite3.SQLITE_CORRUPT || failure.Code() == sqlite3.SQLITE_NOTADB) {
		code = api.DatabaseDamaged
	}
	if errors.Is(err, syscall.ENOSPC) || (ok && (failure.Code() == sqlite3.SQLITE_FULL || failure.Code() == sqlite3.SQLITE_IOERR_SHMSIZE)) {
		code = api.DiskFull
	}
	return code.With(api.Args{Path: s.path, Detail: err.Error()})
}
