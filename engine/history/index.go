package history

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"slices"
	"sync"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/transcript"
)

// index keeps the database up with the conversations that somebody asked about.
type index struct {
	path, version string
	indexer       []string
	ctx           context.Context
	cancel        context.CancelFunc
	workers       sync.WaitGroup

	mu sync.Mutex
	db *database // nil until it is needed, and again after a failure
	// tasks holds the newest unfinished task for each path, and queue those that have not begun.
	tasks   map[string]*task
	queue   []*task
	working bool
}

// task brings one transcript into the index as it is when the task begins.
type task struct {
	path  string
	stamp transcript.Stamp // as of the look that asked for it
	begun bool
	done  chan struct{}
	// These are set before done is closed. The first is about this transcript, the second about the index.
	skipped *api.Problem
	err     error
}

func newIndex(path, version string, indexer []string) *index {
	ctx, cancel := context.WithCancel(context.Background())
	return &index{path: path, version: version, indexer: indexer, ctx: ctx, cancel: cancel, tasks: map[string]*task{}}
}

func (x *index) close() {
	x.mu.Lock()
	x.cancel()
	x.mu.Unlock()
	x.workers.Wait()
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.db != nil {
		x.db.close()
		x.db = nil
	}
}

// use runs step with the database. One that proves damaged is thrown away, so that the next use builds it anew.
func (x *index) use(step func(*database) error) (err error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if err = x.ctx.Err(); err == nil && x.db == nil {
		x.db, err = openDatabase(x.path, x.version)
	}
	if err != nil {
		return err
	}
	if err = step(x.db); damaged(err) {
		x.db.close()
		x.db = nil
		return errors.Join(err, removeDatabase(x.path))
	}
	return err
}

// want drops the transcripts that are gone, and returns the tasks after which the index has these conversations.
func (x *index) want(conversations []*Conversation) (tasks []*task, err error) {
	err = x.use(func(db *database) error {
		present := 0
		for _, c := range conversations {
			file, known := db.files[c.Path]
			if known {
				present++
			}
			if file.Stamp == c.Stamp {
				continue
			}
			// One that has begun may have missed the latest lines.
			if t := x.tasks[c.Path]; t == nil || t.begun && t.stamp != c.Stamp {
				x.tasks[c.Path] = &task{path: c.Path, stamp: c.Stamp, done: make(chan struct{})}
				x.queue = append(x.queue, x.tasks[c.Path])
			}
			tasks = append(tasks, x.tasks[c.Path])
		}
		if len(x.queue) > 0 && !x.working {
			x.working = true
			x.workers.Go(x.work)
		}
		if present < len(db.files) {
			return dropDeleted(db, conversations)
		}
		return nil
	})
	return tasks, err
}

func dropDeleted(db *database, present []*Conversation) error {
	seen := make(map[string]bool, len(present))
	for _, c := range present {
		seen[c.Path] = true
	}
	before := len(db.files)
	for path := range db.files {
		if !seen[path] && gone(path) {
			if err := db.remove(path); err != nil {
				return err
			}
		}
	}
	if len(db.files) < before {
		return db.scrub()
	}
	return nil
}

func gone(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// work runs until the queue is empty. A failure of the index fails all that is left; the next search tries again.
func (x *index) work() {
	child, err := startIndexer(x.ctx, x.indexer)
	if err == nil {
		defer func() { _ = child.stop() }()
	}
	for t := x.next(); t != nil; t = x.next() {
		if err == nil {
			if err = x.do(t, child); err != nil && x.ctx.Err() == nil {
				slog.Warn("cannot index", "path", t.path, "error", err)
			}
		}
		x.finish(t, err)
	}
}

func (x *index) finish(t *task, err error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.tasks[t.path] == t {
		delete(x.tasks, t.path)
	}
	t.err = err
	close(t.done)
}

func (x *index) next() *task {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.working = len(x.queue) > 0; !x.working {
		x.queue = nil
		return nil
	}
	t := x.queue[0]
	t.begun, x.queue = true, x.queue[1:]
	return t
}

func (x *index) do(t *task, child *indexer) error {
	var next job
	if err := x.use(func(db *database) error { next = db.jobFor(t.path); return nil }); err != nil {
		return err
	}
	change, err := child.do(next)
	if err != nil {
		return cmp.Or(child.stop(), err)
	}
	if change.Failure != "" {
		if !gone(t.path) {
			t.skipped = api.TranscriptUnreadable.With(api.Args{Path: t.path, Detail: change.Failure})
		}
		return nil
	}
	return x.use(func(db *database) error {
		if !slices.Equal(db.jobFor(t.path).Firsts, next.Firsts) {
			return nil // the transcript was deleted meanwhile, or the index thrown away
		}
		return db.apply(t.path, change)
	})
}
