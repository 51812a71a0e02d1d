package history

import (
	"context"
	"database/sql"
	"errors"
	"hash/crc32"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"kaiwu/engine/claude/transcript"
)

// The text has a table of its own, so that loading the signatures does not read it.
const schema = `
	CREATE TABLE IF NOT EXISTS edition (sum INTEGER NOT NULL) STRICT;
	CREATE TABLE IF NOT EXISTS files (
		path TEXT PRIMARY KEY, size INTEGER NOT NULL, modified INTEGER NOT NULL, checksum INTEGER NOT NULL
	) STRICT;
	CREATE TABLE IF NOT EXISTS chunks (
		id INTEGER PRIMARY KEY, path TEXT NOT NULL, first TEXT NOT NULL, signature BLOB NOT NULL
	) STRICT;
	CREATE TABLE IF NOT EXISTS texts (id INTEGER PRIMARY KEY, text BLOB NOT NULL, labels BLOB NOT NULL) STRICT;`

// reading goes up whenever the same transcript comes to show other rows, so that every index is built anew.
const reading = "2"

var errOtherEdition = errors.New("another version of Kaiwu wrote the index")

// database is the index file, and in memory all of it but the text. It is not safe for concurrent use.
type database struct {
	db       *sql.DB
	readText *sql.Stmt
	files    map[string]indexed
}

// indexed is what the database has of one transcript.
type indexed struct {
	transcript.Stamp
	checksum uint32
	chunks   []storedChunk // oldest first
}

type storedChunk struct {
	id        int64
	first     string
	signature signature
}

// openDatabase starts afresh if the file is damaged, or is from a version that may have shown other rows.
func openDatabase(path, version string) (*database, error) {
	d, err := loadDatabase(path, version)
	if errors.Is(err, errOtherEdition) || damaged(err) {
		if err = removeDatabase(path); err == nil {
			d, err = loadDatabase(path, version)
		}
	}
	return d, err
}

func damaged(err error) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return errors.Is(err, sql.ErrNoRows) ||
		ok && (failure.Code()&0xFF == sqlite3.SQLITE_CORRUPT || failure.Code() == sqlite3.SQLITE_NOTADB)
}

func removeDatabase(path string) error {
	for _, suffix := range []string{"-wal", "-shm", ""} {
		if err := os.Remove(path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func loadDatabase(path, version string) (*database, error) {
	// SQLite would make the file readable by everyone.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDONLY, 0o600)
	if err != nil {
		return nil, err
	}
	_ = file.Close()
	// secure_delete: what was deleted from Claude's folder must not live on in free pages.
	pragmas := url.Values{"_pragma": {"locking_mode(EXCLUSIVE)", "journal_mode(WAL)", "synchronous(NORMAL)", "secure_delete(ON)"}}
	address := url.URL{Scheme: "file", Opaque: (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath(), RawQuery: pragmas.Encode()}
	d := &database{files: map[string]indexed{}}
	if d.db, err = sql.Open("sqlite", address.String()); err != nil {
		return nil, err
	}
	d.db.SetMaxOpenConns(1)
	if err := d.load(crc32.ChecksumIEEE([]byte(version + reading + schema))); err != nil {
		d.close()
		return nil, err
	}
	return d, nil
}

func (d *database) load(edition uint32) error {
	if _, err := d.db.Exec(schema); err != nil {
		return err
	}
	if _, err := d.db.Exec(`INSERT INTO edition SELECT ? WHERE NOT EXISTS (SELECT 1 FROM edition)`, edition); err != nil {
		return err
	}
	var written uint32
	if err := d.db.QueryRow(`SELECT sum FROM edition`).Scan(&written); err != nil {
		return err
	} else if written != edition {
		return errOtherEdition
	}
	var path string
	var file indexed
	var one storedChunk
	err := d.each(`SELECT path, size, modified, checksum FROM files`, func(rows *sql.Rows) error {
		err := rows.Scan(&path, &file.Size, &file.Modified, &file.checksum)
		d.files[path] = file
		return err
	})
	if err != nil {
		return err
	}
	err = d.each(`SELECT path, id, first, signature FROM chunks ORDER BY id`, func(rows *sql.Rows) error {
		err := rows.Scan(&path, &one.id, &one.first, (*[]byte)(&one.signature))
		file = d.files[path]
		file.chunks = append(file.chunks, one)
		d.files[path] = file
		return err
	})
	if err == nil {
		d.readText, err = d.db.Prepare(`SELECT text, labels FROM texts WHERE id = ?`)
	}
	return err
}

func (d *database) each(query string, take func(*sql.Rows) error) error {
	rows, err := d.db.Query(query)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := take(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

func (d *database) close() { _ = d.db.Close() }

func (d *database) text(of storedChunk) (text []byte, labels string, err error) {
	err = d.readText.QueryRow(of.id).Scan(&text, &labels)
	return text, labels, err
}

func (d *database) jobFor(path string) job {
	file := d.files[path]
	next := job{Path: path, Stamp: file.Stamp, Checksum: file.checksum}
	for _, stored := range file.chunks {
		next.Firsts = append(next.Firsts, stored.first)
	}
	return next
}

func (d *database) apply(path string, change update) error {
	old := d.files[path].chunks
	file := indexed{change.Stamp, change.Checksum, old[:change.Keep:change.Keep]}
	err := d.write(old[change.Keep:], func(tx *sql.Tx) error {
		for _, c := range change.Chunks {
			added, err := tx.Exec(`INSERT INTO chunks VALUES (NULL, ?, ?, ?)`, path, c.First, []byte(c.Signature))
			if err != nil {
				return err
			}
			id, _ := added.LastInsertId() // SQLite always has it
			if _, err := tx.Exec(`INSERT INTO texts VALUES (?, ?, ?)`, id, c.Text, c.Labels); err != nil {
				return err
			}
			file.chunks = append(file.chunks, storedChunk{id, c.First, c.Signature})
		}
		_, err := tx.Exec(`REPLACE INTO files VALUES (?, ?, ?, ?)`, path, file.Size, file.Modified, file.checksum)
		return err
	})
	if err == nil {
		d.files[path] = file
	}
	return err
}

func (d *database) remove(path string) error {
	err := d.write(d.files[path].chunks, func(tx *sql.Tx) error {
		_, err := tx.Exec(`DELETE FROM files WHERE path = ?`, path)
		return err
	})
	if err == nil {
		delete(d.files, path)
	}
	return err
}

// scrub empties the write-ahead log, which still has the text that was removed.
func (d *database) scrub() error {
	_, err := d.db.Exec(`PRAGMA wal_checkpoint(TRUNCATE)`)
	return err
}

// write drops chunks and makes a change, together or not at all.
func (d *database) write(drop []storedChunk, change func(*sql.Tx) error) error {
	tx, err := d.db.BeginTx(context.Background(), nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	for _, stored := range drop {
		if _, err := tx.Exec(`DELETE FROM chunks WHERE id = ?1; DELETE FROM texts WHERE id = ?1`, stored.id); err != nil {
			return err
		}
	}
	if err := change(tx); err != nil {
		return err
	}
	return tx.Commit()
}
